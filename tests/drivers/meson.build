# The suite runs the arm64 build of these two, which `prepare` makes.
fixtures += shared_library(
	'kernel',
	'kernel/calls.c',
	'kernel/drivers.c',
	'kernel/gpu.c',
	# glibc 2.36 declares that poll only writes to its array.
	c_args: cc.get_supported_arguments('-Wno-maybe-uninitialized'),
	dependencies: core_deps,
	gnu_symbol_visibility: 'hidden',
	include_directories: root_include,
)
fixtures += executable(
	'game',
	'game.c',
	dependencies: core_deps,
	include_directories: root_include,
)

suites += {
	'name': 'drivers',
	'files': files('test_harm.c'),
	'wrapper': find_program('prepare'),
}
