core_files += files(
	'control.c',
	'elf.c',
	'fd.c',
	'log.c',
	'number.c',
	'thread.c',
)
