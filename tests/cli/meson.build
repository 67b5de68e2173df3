suites += {
	'name': 'cli',
	'files': files('test_help.c', 'test_keep.c', 'test_live.c', 'test_run.c'),
	'deps': cli,
}
