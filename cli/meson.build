json_c = dependency('json-c')
libcsv = cc.find_library('csv', has_headers: 'csv.h')
libm = cc.find_library('m')

cli_files = files(
	'command.c',
	'json.c',
	'memory.c',
	'terminal.c',
)
cli_deps = [core, epoxy, json_c, libcsv, libdrm, libm]

# All but main(), so that tests can call the parts.
cli = declare_dependency(
	link_with: static_library(
		'cli',
		cli_files,
		c_args: strict_args,
		dependencies: cli_deps,
	),
	dependencies: cli_deps,
)

gpuprof = executable(
	'gpuprof',
	'main.c',
	c_args: strict_args,
	dependencies: cli,
	install: true,
)
