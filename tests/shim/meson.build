fixtures += executable('unruly', 'unruly.c', dependencies: game_kit)
fixtures += shared_module('small_disk', 'small_disk.c')

suites += {
	'name': 'shim',
	'files': files(
		'test_frames.c',
		'test_losses.c',
		'test_output.c',
		'test_ownership.c',
		'test_settings.c',
	),
}
