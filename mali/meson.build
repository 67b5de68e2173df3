core_files += files(
	'counters.c',
	'device.c',
	'fence.c',
	'kbase.c',
	'kinstr.c',
	'panfrost.c',
	'queue.c',
	'reader.c',
	'sample.c',
	'source.c',
	'vinstr.c',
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
