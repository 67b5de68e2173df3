suites += {'name': 'manual', 'files': files('test_pages.c', 'test_promises.c')}
