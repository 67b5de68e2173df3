core_files += files(
	'clients.c',
	'fdinfo.c',
	'file.c',
	'gpus.c',
	'poller.c',
	'sensors.c',
	'sysfs.c',
	'sysfs_files.c',
	'usage.c',
	'usage_counters.c',
)
