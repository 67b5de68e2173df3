suites += {
	'name': 'report',
	'files': files(
		'commands.c',
		'test_compare.c',
		'test_export.c',
		'test_files.c',
		'test_games.c',
		'test_html.c',
		'test_other_tools.c',
		'test_properties.c',
		'test_report.c',
		'test_series.c',
		'test_sharing.c',
		'test_simulation.c',
		'test_timeline.c',
	),
	'deps': [cli],
}
