core_files += files(
	'file.c',
	'gpus.c',
)
