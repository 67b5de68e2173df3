core_files += files(
	'catalogue.c',
	'cause.c',
	'counter.c',
	'drm_device.c',
	'gl.c',
	'hitch.c',
	'name.c',
	'source.c',
)
subdir('kernel')
subdir('calls')
