core_files += files(
	'groups.c',
	'monitor.c',
	'monitor_api.c',
	'pass.c',
	'plan.c',
	'radeon.c',
	'radeon_chip.c',
	'radeon_tables.c',
	'raw.c',
	'sampler.c',
	'trial.c',
)
