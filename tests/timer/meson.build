fixtures += executable('steps', 'steps.c', dependencies: game_kit)

suites += {'name': 'timer', 'files': files('test_gpu_time.c')}
