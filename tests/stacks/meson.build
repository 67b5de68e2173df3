strip = find_program('strip', native: true)
if meson.is_cross_build() and host_machine.cpu_family() != 'x86'
	subdir_done()
endif

stack_glx = shared_library(
	'GL',
	'glx.c',
	soversion: 1,
)
fixtures += shared_module(
	'stack-plugin',
	'plugin.c',
	include_directories: root_include,
	override_options: ['b_sanitize=none', 'optimization=2'],
)

executable(
	'stack-cost',
	'cost.c',
	include_directories: root_include,
	link_with: stack_glx,
)

# Every call is kept, so that the source gives the stacks to expect.
foreach name, flag : {
	'stack-game': '-fomit-frame-pointer',
	'stack-game-fp': '-fno-omit-frame-pointer',
}
	game = executable(
		name,
		'game.c',
		c_args: [
			flag,
			'-fno-optimize-sibling-calls',
		],
		dependencies: [dependency('threads'), cc.find_library('dl')],
		include_directories: root_include,
		link_args: '-Wl,--build-id',
		link_with: stack_glx,
		override_options: ['optimization=2'],
	)
	fixtures += game
	fixtures += custom_target(
		build_by_default: true,
		input: game,
		output: name + '-stripped',
		command: [strip, '-o', '@OUTPUT@', '@INPUT@'],
	)
endforeach

if not get_option('cli')
	subdir_done()
endif
suites += {
	'name': 'stacks',
	'files': files('../report/browser.c', 'test_culprits.c', 'test_sampling.c'),
	'deps': cli,
}
