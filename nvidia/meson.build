core_files += files(
	'nvml.c',
	'sensors.c',
)
