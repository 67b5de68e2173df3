core_files += files(
	'catalogue.c',
	'counter.c',
	'drm_device.c',
	'gl.c',
	'name.c',
	'source.c',
)
subdir('kernel')
