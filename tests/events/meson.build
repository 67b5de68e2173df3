delay = shared_library(
	'delay',
	'delay.c',
	dependencies: [dependency('gl'), cc.find_library('dl', required: false)],
	include_directories: root_include,
)
fixtures += executable(
	'slow',
	'scenes.c',
	'slow.c',
	dependencies: [game_kit, dependency('gl'), dependency('threads')],
	link_with: delay,
)

suites += {'name': 'events', 'files': files('test_culprits.c', 'test_shim.c'), 'deps': [cli]}
