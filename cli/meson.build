json_c = dependency('json-c')
libcsv = cc.find_library('csv', has_headers: 'csv.h')
libm = cc.find_library('m')
# Loaded at run time, so that the command starts without it.
cc.has_header('gbm.h', required: true)

cli_files = files(
	'command.c',
	'context/context.c',
	'context/egl.c',
	'context/gbm.c',
	'context/glx.c',
	'figure.c',
	'json.c',
	'list.c',
	'machine.c',
	'memory.c',
	'output.c',
	'progress.c',
	'statistics.c',
	'terminal.c',
)
subdir('capture')
subdir('compare')
subdir('export')
subdir('info')
subdir('report')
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
