vulkan_files = files(
	'commands.c',
	'describe.c',
	'handles.c',
	'instance.c',
	'lifetime.c',
	'present.c',
	'submit.c',
	'swapchain.c',
	'uploads.c',
)

vulkan_files += custom_target(
	'vulkan_formats',
	capture: true,
	command: [find_program('list-formats'), '@INPUT@'],
	input: get_option('vk_xml'),
	output: 'vulkan_formats.h',
)
