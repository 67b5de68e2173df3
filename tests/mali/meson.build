malisim = shared_library(
	'malisim',
	'sim/config.c',
	'sim/device.c',
	'sim/files.c',
	'sim/hooks.c',
	'sim/kinstr.c',
	'sim/panfrost.c',
	'sim/ring.c',
	'sim/values.c',
	'sim/vinstr.c',
	'sim/work.c',
	find_next,
	c_args: '-DSYSFS_DIR="@0@"'.format(meson.current_source_dir() / 'sim/sysfs'),
	dependencies: dependency('threads'),
	gnu_symbol_visibility: 'hidden',
	include_directories: root_include,
	# A sanitizer calls its mmap while starting.
	override_options: ['b_sanitize=none'],
)
fixtures += malisim

# Headers only, so that the null game runs where there is no GL.
gl_headers = epoxy.partial_dependency(compile_args: true, includes: true)
fixtures += executable(
	'null_game',
	'null_game.c',
	dependencies: gl_headers,
	include_directories: root_include,
	link_with: shared_library(
		'null_gl',
		'null_gl.c',
		dependencies: gl_headers,
		include_directories: root_include,
	),
)

suites += {
	'name': 'mali',
	'files': files(
		'play.c',
		'test_faults.c',
		'test_passes.c',
		'test_sampling.c',
		'test_selection.c',
		'test_values.c',
	),
}
