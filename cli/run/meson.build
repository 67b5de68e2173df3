cli_files += files(
	'command.c',
	'logs.c',
	'roster.c',
	'silence.c',
	'summary.c',
	'watch.c',
)
