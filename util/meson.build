core_files += files(
	'fd.c',
	'log.c',
	'number.c',
	'thread.c',
)
