command_outcome = files('outcome.c')

suites += {
	'name': 'cli',
	'files': command_outcome + files('test_help.c', 'test_live.c', 'test_run.c'),
	'deps': cli,
}
