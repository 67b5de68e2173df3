fixtures += executable('freeze', 'freeze.c', dependencies: game_kit)

suites += {
	'name': 'report',
	'files': files(
		'browser.c',
		'commands.c',
		'pass_game.c',
		'test_compare.c',
		'test_episodes.c',
		'test_export.c',
		'test_files.c',
		'test_freeze.c',
		'test_games.c',
		'test_html.c',
		'test_other_tools.c',
		'test_passes.c',
		'test_properties.c',
		'test_report.c',
		'test_series.c',
		'test_sharing.c',
		'test_simulation.c',
		'test_timeline.c',
	),
	'deps': [cli],
}
