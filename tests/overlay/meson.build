egl = dependency('egl')
libdl = cc.find_library('dl', required: false)

fixtures += executable(
	'painted',
	'habits.c',
	'hostile.c',
	'painted.c',
	'snapshot.c',
	dependencies: [game_kit, dependency('threads')],
)
fixtures += executable('two_windows', 'snapshot.c', 'two_windows.c', dependencies: game_kit)
fixtures += executable('partial', 'partial.c', dependencies: [game_kit, libdl])
fixtures += shared_module('egl_spy', 'egl_spy.c', dependencies: [egl, libdl], link_args: '-Wl,--no-as-needed')

font_list = '-DSPLEEN_FILES="@0@"'.format('","'.join(spleen_files))

suites += {
	'name': 'overlay',
	'files': [
		files('screenshot.c', 'test_figures.c', 'test_keys.c', 'test_passes.c', 'test_picture.c', 'test_pixels.c', 'test_window.c'),
		drawing_files,
	],
	'deps': [x11, declare_dependency(compile_args: font_list)],
}
