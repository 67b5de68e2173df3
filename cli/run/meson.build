cli_files += files(
	'command.c',
	'summary.c',
)
