suites += {
	'name': 'passes',
	'files': files('play.c', 'test_boundaries.c', 'test_table.c', 'test_values.c'),
}
