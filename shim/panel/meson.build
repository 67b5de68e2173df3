fs = import('fs')

spleen_files = []
foreach size : ['6x12', '8x16', '12x24', '16x32']
	path = get_option('spleen') / 'spleen-@0@.psfu'.format(size)
	if fs.is_file(path + '.gz')
		path += '.gz'
	endif
	if not fs.is_file(path)
		error('@0@ is missing: install fonts-spleen, or name its folder with -Dspleen='.format(path))
	endif
	spleen_files += path
endforeach

# What turns frames into pixels, with no thread or log behind it.
drawing_files = files('image.c', 'layout.c', 'picture.c', 'rows.c', 'tracker.c')
drawing_files += custom_target(
	'spleen',
	capture: true,
	command: [find_program('embed-font'), '@INPUT@'],
	input: spleen_files,
	output: 'spleen.h',
)

panel_files = drawing_files + files('panel.c')

install_data('LICENSE.spleen', install_dir: get_option('datadir') / 'doc/gpuprof')
