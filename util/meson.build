core_files += files(
	'elf.c',
	'fd.c',
	'log.c',
	'number.c',
	'thread.c',
)
