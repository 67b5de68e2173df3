suites += {
	'name': 'cli',
	'files': files('test_live.c', 'test_run.c'),
	'deps': cli,
}
