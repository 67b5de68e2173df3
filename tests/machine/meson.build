fixtures += shared_library('faulty-driver', 'faulty_driver.c')

suites += {
	'name': 'machine',
	'files': files(
		'cl_query.c',
		'command.c',
		'doctor.c',
		'info.c',
		'list.c',
		'measure.c',
		'usage.c',
	),
	'deps': [cli],
}
