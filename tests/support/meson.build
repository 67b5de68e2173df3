fixtures = [gpuprof, shim]

support_args = [
	'-DBUILD_DIR="@0@"'.format(meson.project_build_root()),
	'-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
]
support_deps = [core, criterion, json_c, libcsv, libm]

support = declare_dependency(
	compile_args: support_args,
	link_with: static_library(
		'support',
		'outcome.c',
		'run.c',
		'table.c',
		c_args: support_args,
		dependencies: support_deps,
	),
	dependencies: support_deps,
)
