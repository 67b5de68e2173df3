malisim = shared_library(
	'malisim',
	'sim/config.c',
	'sim/device.c',
	'sim/files.c',
	'sim/hooks.c',
	'sim/kinstr.c',
	'sim/next.c',
	'sim/panfrost.c',
	'sim/ring.c',
	'sim/values.c',
	'sim/vinstr.c',
	'sim/work.c',
	c_args: '-DSYSFS_DIR="@0@"'.format(meson.current_source_dir() / 'sim/sysfs'),
	dependencies: dependency('threads'),
	gnu_symbol_visibility: 'hidden',
	include_directories: root_include,
)
fixtures += malisim
