core_files += files(
	'control.c',
	'elf.c',
	'elf_object.c',
	'fd.c',
	'log.c',
	'number.c',
	'thread.c',
)
