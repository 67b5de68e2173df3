cli_files += files(
	'control.c',
	'feed.c',
	'game.c',
	'screen.c',
	'top.c',
)
