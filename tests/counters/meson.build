suites += {
	'name': 'counters',
	'files': files('test_formula.c', 'test_number.c', 'test_selection.c', 'test_wakeup.c'),
}
