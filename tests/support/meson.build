fixtures = [gpuprof, shim]

under_tsan = get_option('tsan_build') != ''
sanitized = under_tsan or get_option('b_sanitize') != 'none'
support_args = [
	'-DBUILD_DIR="@0@"'.format(under_tsan ? get_option('tsan_build') : meson.project_build_root()),
	'-DSANITIZED=@0@'.format(sanitized.to_int()),
	'-DUNDER_TSAN=@0@'.format(under_tsan.to_int()),
	'-DSOURCE_DIR="@0@"'.format(meson.project_source_root()),
]
support_deps = [plain_core, criterion, json_c, libcsv, libm]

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
