cli_files += files(
	'checks.c',
	'child.c',
	'cost.c',
	'diagnosis.c',
	'doctor.c',
	'exam.c',
	'json.c',
	'measure.c',
	'scenes.c',
	'schedule.c',
	'text.c',
	'workload.c',
)
