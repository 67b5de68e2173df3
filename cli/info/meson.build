# The ICD loader is loaded at run time.
cc.has_header('CL/cl.h', required: true, args: '-DCL_TARGET_OPENCL_VERSION=300')

cli_files += files(
	'cl_error.c',
	'cl_query.c',
	'describe.c',
	'drm.c',
	'gl.c',
	'info.c',
	'mali.c',
	'members.c',
	'opencl.c',
	'outline.c',
	'system.c',
)
