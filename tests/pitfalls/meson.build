gl = dependency('gl')
egl = dependency('egl')
opengl = dependency('opengl')
dl = cc.find_library('dl', required: false)
player = declare_dependency(sources: 'games/player.c', dependencies: [x11, dl], include_directories: root_include)
links_gl = '-DLINKS_GL'
# RUNPATH, unlike RPATH, serves only the object that has it.
runpath = '-Wl,--enable-new-dtags'
gl_headers = gl.partial_dependency(compile_args: true, includes: true)

engine = shared_library('engine', 'games/engine.c', dependencies: dl)

fixtures += [
	executable('ported', 'games/ported.c', c_args: '-DLINKS_ENGINE', link_with: engine),
	executable('ported-late', 'games/ported.c', dependencies: dl),
	executable('linked', 'games/player_main.c', c_args: links_gl, dependencies: [player, gl]),
	executable(
		'linked-glvnd',
		'games/player_main.c',
		c_args: links_gl,
		dependencies: [player, dependency('glx'), opengl],
	),
	executable('unlinked', 'games/player_main.c', dependencies: [player, gl_headers]),
	shared_library('plugin', 'games/plugin.c', c_args: links_gl, dependencies: [player, gl]),
	shared_library(
		'plugin-now',
		'games/plugin.c',
		c_args: [links_gl, '-fno-plt'],
		dependencies: [player, gl],
		link_args: ['-Wl,-z,now', '-Wl,-z,relro'],
	),
	executable(
		'host',
		'games/host.c',
		dependencies: dl,
		export_dynamic: true,
		include_directories: root_include,
		build_rpath: '$ORIGIN',
		link_args: runpath,
	),
	executable(
		'lookups',
		'games/lookups.c',
		dependencies: [dl, gl_headers],
		build_rpath: '$ORIGIN',
		link_args: runpath,
	),
	executable(
		'habits',
		'games/context_habits.c',
		'games/habits.c',
		'games/process_habits.c',
		'games/query_habits.c',
		'games/swap_habits.c',
		dependencies: [game_kit, dl],
	),
	shared_library('allocations', 'layers/allocations.c'),
	shared_library('driver', 'layers/driver.c', dependencies: [egl, gl]),
	shared_library('neighbour', 'layers/neighbour.c', dependencies: dl),
	shared_library('reset', 'layers/reset.c', dependencies: [dl, gl_headers]),
	shared_library('stuck', 'layers/stuck.c', dependencies: [dl, gl_headers]),
	shared_library('tool', 'layers/tool.c', dependencies: [dl, gl_headers]),
	shared_library(
		'translator',
		'layers/translator.c',
		dependencies: [egl, x11],
		link_args: ['-Wl,-soname,libGL.so.1', '-Wl,--no-as-needed', '-lOpenGL'],
	),
]

suites += {
	'name': 'pitfalls',
	'files': files(
		'checks.c',
		'test_bystanders.c',
		'test_contexts.c',
		'test_routes.c',
		'test_system_calls.c',
		'test_tools.c',
		'test_traces.c',
	),
}
