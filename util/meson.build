core_files += files(
	'elf.c',
	'elf_object.c',
	'fd.c',
	'log.c',
	'number.c',
	'thread.c',
)
