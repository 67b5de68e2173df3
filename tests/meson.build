# A cross build has no command and no Criterion: it makes only what the drivers
# and Mali suites of the native build run under qemu, and the game for stacks.
if not get_option('cli')
	fixtures = []
	suites = []
	subdir('steady')
	subdir('drivers')
	subdir('mali')
	subdir('stacks')
	subdir_done()
endif

criterion = dependency('criterion')

subdir('support')
subdir('steady')
subdir('bench')
subdir('fuzz')
subdir('games')

# Each suite adds to `suites`: its name, its sources and optionally 'deps' and
# a 'wrapper' to run it in place of with-display.
# With 'runs' it runs once for each ending of its name, in that environment.
# What the suites run is built first through `fixtures`.
suites = []
foreach folder : [
	'amd',
	'calls',
	'cli',
	'counters',
	'drivers',
	'events',
	'fakegl',
	'kernel',
	'machine',
	'mali',
	'manual',
	'overlay',
	'passes',
	'pitfalls',
	'programs',
	'report',
	'shim',
	'stacks',
	'timer',
	'vulkan',
]
	subdir(folder)
endforeach

# Named directly, each library's folder would join the tests' LD_LIBRARY_PATH,
# where the fake libEGL would hide the real one.
all_fixtures = custom_target(
	'fixtures',
	output: 'fixtures.stamp',
	command: ['touch', '@OUTPUT@'],
	depends: fixtures,
)

foreach suite : suites
	program = executable(
		'test-' + suite['name'],
		suite['files'],
		dependencies: [support, suite.get('deps', [])],
	)
	foreach suffix, env : suite.get('runs', {'': []})
		test(
			suite['name'] + suffix,
			suite.get('wrapper', find_program('support/with-display')),
			args: program,
			depends: all_fixtures,
			env: env,
			timeout: 600,
		)
	endforeach
endforeach
