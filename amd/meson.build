core_files += files(
	'groups.c',
	'monitor.c',
	'radeon.c',
	'radeon_tables.c',
	'raw.c',
	'rotation.c',
	'sensors.c',
	'vulkan_monitor.c',
)
