core_files += files(
	'capture_file.c',
	'control.c',
	'elf.c',
	'elf_object.c',
	'fd.c',
	'log.c',
	'number.c',
	'text.c',
	'thread.c',
)
