cli_files += files(
	'change.c',
	'command.c',
	'comparison.c',
	'json.c',
	'text.c',
)
