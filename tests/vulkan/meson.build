glslang = find_program('glslangValidator')
kit_shaders = []
foreach shader : ['triangle.frag', 'triangle.vert']
	kit_shaders += custom_target(
		shader,
		command: [glslang, '--quiet', '-V', '--vn', shader.underscorify(), '-o', '@OUTPUT@', '@INPUT@'],
		input: shader,
		output: shader + '.h',
	)
endforeach

vulkan_kit = declare_dependency(
	sources: [files('kit.c'), kit_shaders],
	dependencies: [core_deps, x11],
	include_directories: root_include,
)

fixtures += executable('vulkan-game', 'game.c', dependencies: [vulkan_kit, steady_clock])
fixtures += executable(
	'vulkan-game-linked',
	'game.c',
	c_args: '-DKIT_LINKED',
	dependencies: [vulkan_kit, steady_clock, vulkan],
)

fixtures += shared_library(
	'test-layer',
	'layer.c',
	dependencies: core_deps,
	link_args: '-Wl,-Bsymbolic',
)
configure_file(input: 'layer.json', output: 'layer.json', copy: true)

vulkan_runs = {'': []}
if not sanitized and host_machine.cpu_family() == 'x86_64'
	vulkan_runs += {'-new-mesa': ['NEW_MESA=1']}
endif

suites += {
	'name': 'vulkan',
	'runs': vulkan_runs,
	'deps': [x11, declare_dependency(compile_args: font_list)],
	'files': files(
		'../overlay/screenshot.c',
		'play.c',
		'test_counters.c',
		'test_frames.c',
		'test_layered.c',
		'test_overlay.c',
		'test_passes.c',
		'test_rig.c',
		'test_translators.c',
	),
}
