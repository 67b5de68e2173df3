vulkan_files = files(
	'commands.c',
	'cuts.c',
	'describe.c',
	'handles.c',
	'images.c',
	'instance.c',
	'lifetime.c',
	'overlay/overlay.c',
	'overlay/painter.c',
	'overlay/pixels.c',
	'present.c',
	'queries.c',
	'relay.c',
	'submit.c',
	'swapchain.c',
	'targets.c',
)

vulkan_files += custom_target(
	'vulkan_formats',
	capture: true,
	command: [find_program('list-formats'), '@INPUT@'],
	input: get_option('vk_xml'),
	output: 'vulkan_formats.h',
)
