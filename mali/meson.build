core_files += files(
	'backlog.c',
	'counters.c',
	'device.c',
	'drivers/drivers.c',
	'drivers/kbase.c',
	'drivers/kinstr.c',
	'drivers/panfrost.c',
	'drivers/vinstr.c',
	'fence.c',
	'reader.c',
	'sample.c',
	'source.c',
	'worker.c',
)

core_files += custom_target(
	'mali_table',
	input: [
		'data/compile.awk',
		'data/gpus.tsv',
		'data/names.tsv',
		'data/counters.tsv',
		'data/formulas.tsv',
	],
	output: 'table.c',
	command: [find_program('awk', native: true), '-f', '@INPUT@'],
	capture: true,
)
