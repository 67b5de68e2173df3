cli_files += files(
	'change.c',
	'checks.c',
	'command.c',
	'comparison.c',
	'html.c',
	'json.c',
	'markdown.c',
	'run.c',
	'table.c',
	'text.c',
	'verdict.c',
	'why.c',
)
