# A cross build has no command and no Criterion: it makes only what the Mali
# suite of the native build runs under qemu.
if not get_option('cli')
	fixtures = []
	suites = []
	subdir('mali')
	subdir_done()
endif

criterion = dependency('criterion')

subdir('support')
subdir('fuzz')
subdir('games')

# Each suite adds to `suites`: its name, its sources and optionally 'deps'.
# What the suites run is built first through `fixtures`.
suites = []
foreach folder : [
	'amd',
	'calls',
	'cli',
	'counters',
	'fakegl',
	'kernel',
	'machine',
	'mali',
	'overlay',
	'pitfalls',
	'programs',
	'report',
	'shim',
	'timer',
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
	test(
		suite['name'],
		find_program('support/with-display'),
		args: executable(
			'test-' + suite['name'],
			suite['files'],
			dependencies: [support, suite.get('deps', [])],
		),
		depends: all_fixtures,
		timeout: 600,
	)
endforeach
