fixtures += shared_library('faulty-opencl', 'faulty_opencl.c')

suites += {
	'name': 'machine',
	'files': files(
		'cl_query.c',
		'command.c',
		'info.c',
		'list.c',
		'usage.c',
	),
	'deps': [cli],
}
