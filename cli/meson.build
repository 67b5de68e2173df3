json_c = dependency('json-c')
libcsv = cc.find_library('csv', has_headers: 'csv.h')
libm = cc.find_library('m')
# Unwinding and symbols, the names of system calls, and demangling.
stack_deps = [
	dependency('libdw'),
	dependency('libelf'),
	dependency('libseccomp'),
	cc.find_library('stdc++'),
]
# Loaded at run time, so that the command starts without it.
cc.has_header('gbm.h', required: true)

cli_files = files('control.c', 'list.c')
subdir('common')
subdir('compare')
subdir('doctor')
subdir('export')
subdir('info')
subdir('report')
subdir('run')
subdir('stacks')
subdir('top')
cli_deps = [plain_core, epoxy, json_c, libcsv, libdrm, libm, stack_deps]

# Relative, so that the command finds its shim under any prefix.
libdir_from_bindir = run_command(
	'realpath', '-ms', '--relative-to',
	get_option('prefix') / get_option('bindir'),
	get_option('prefix') / get_option('libdir'),
	check: true,
).stdout().strip()

# All but main(), so that tests can call the parts.
cli = declare_dependency(
	link_with: static_library(
		'cli',
		cli_files,
		c_args: [strict_args, '-DGP_LIBDIR_FROM_BINDIR="@0@"'.format(libdir_from_bindir)],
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

install_data(
	'completion.bash',
	install_dir: get_option('datadir') / 'bash-completion/completions',
	rename: 'gpuprof',
)
