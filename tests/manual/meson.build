suites += {'name': 'manual', 'files': files('test_promises.c')}
