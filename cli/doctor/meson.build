cli_files += files(
	'checks.c',
	'child.c',
	'cost.c',
	'diagnosis.c',
	'doctor.c',
	'exam.c',
	'json.c',
	'measure.c',
	'painter.c',
	'schedule.c',
	'text.c',
	'workload.c',
)
