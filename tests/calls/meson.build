work = files('work.c')
fixtures += executable('hitches', 'hitches.c', work, dependencies: game_kit)
fixtures += executable('parts', 'parts.c', work, dependencies: game_kit)
fixtures += executable(
	'script',
	'script.c',
	'script_data.c',
	'script_draws.c',
	'script_hazards.c',
	'script_programs.c',
	'script_threads.c',
	work,
	dependencies: [game_kit, dependency('gl'), cc.find_library('dl', required: false)],
)

suites += {
	'name': 'calls',
	'files': files(
		'judge.c',
		'test_budget.c',
		'test_hitches.c',
		'test_parts.c',
		'test_references.c',
		'test_rule.c',
		'test_script.c',
		'test_tally.c',
	),
}
