work = files('work.c')
fixtures += executable('hitches', 'hitches.c', work, dependencies: game_kit)

suites += {
	'name': 'calls',
	'files': files('test_rule.c'),
	'deps': [core],
}
