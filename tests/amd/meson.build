fixtures += shared_library(
	'amdrig',
	'rig/buffers.c',
	'rig/chips.c',
	'rig/drm.c',
	'rig/kms.c',
	'rig/libc.c',
	'rig/pm4.c',
	'rig/submits.c',
	# It replaces libc calls whose arguments are declared never to be NULL.
	c_args: ['-fno-delete-null-pointer-checks', '-Wno-nonnull-compare'],
	dependencies: core_deps,
	gnu_symbol_visibility: 'hidden',
	include_directories: root_include,
	link_args: ['-Wl,-Bsymbolic', '-Wl,-z,now'],
	# Other libraries call it before a sanitizer has started.
	override_options: ['b_sanitize=none'],
)
fixtures += custom_target(
	'rig-root',
	output: 'rig-root',
	command: [find_program('rig/make-tree'), '@OUTPUT@'],
	build_by_default: true,
)
foreach wrapper : ['on-rig', 'on-rig-desktop']
	configure_file(input: 'rig' / wrapper, output: wrapper, copy: true)
endforeach

monitor_games = ['own_monitor']
if cc.has_header('valgrind/callgrind.h')
	monitor_games += 'bare_monitors'
endif
foreach game : monitor_games
	fixtures += executable(
		game.replace('_', '-'),
		game + '.c',
		'monitor_kit.c',
		dependencies: [game_kit, game == 'bare_monitors' ? steady_clock : []],
	)
endforeach

amd_runs = {'': []}
if not sanitized and host_machine.cpu_family() == 'x86_64'
	on_new_mesa = meson.project_source_root() / 'tests/drivers/on-new-mesa'
	amd_runs += {'-new-mesa': ['AMDRIG_WRAPPER=' + on_new_mesa]}
endif

suites += {
	'name': 'amd',
	'runs': amd_runs,
	'files': files('play.c', 'test_monitors.c', 'test_named.c'),
}
