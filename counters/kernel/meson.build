core_files += files(
	'clients.c',
	'fdinfo.c',
	'file.c',
	'gpus.c',
	'poller.c',
	'sensors.c',
	'sysfs.c',
	'usage.c',
	'usage_counters.c',
)
