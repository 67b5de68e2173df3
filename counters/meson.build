core_files += files(
	'catalogue.c',
	'counter.c',
	'gl.c',
	'name.c',
	'source.c',
)
