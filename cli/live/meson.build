cli_files += files(
	'control.c',
	'feed.c',
	'full_screen.c',
	'game.c',
	'screen.c',
	'top.c',
)
