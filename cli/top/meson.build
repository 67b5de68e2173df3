cli_files += files(
	'command.c',
	'feed.c',
	'full_screen.c',
	'passes.c',
	'screen.c',
)
