# It takes the real library's name, and the game finds it by its run path.
fakegl = shared_library(
	'EGL',
	'context.c',
	'counters.c',
	'egl.c',
	'monitors.c',
	'timer.c',
	include_directories: root_include,
	link_args: '-Wl,-Bsymbolic',
	soversion: 1,
)
fixtures += executable(
	'fake-game',
	'game.c',
	include_directories: root_include,
	link_with: fakegl,
)

suites += {
	'name': 'fakegl',
	'files': files('launch.c', 'test_monitors.c', 'test_timer.c'),
}
