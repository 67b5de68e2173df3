#ifndef GP_CLI_INFO_CL_QUERY_H
#define GP_CLI_INFO_CL_QUERY_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdint.h>

/*
 * One accessor for OpenCL's clGet*Info family. Any thread may call it at any
 * time. The ICD loader is loaded on first use, so nothing links against it.
 */

enum gp_cl_family {
	GP_CL_PLATFORM,
	GP_CL_DEVICE,
	GP_CL_CONTEXT,
	GP_CL_QUEUE,
	GP_CL_MEMORY,
	GP_CL_IMAGE,
	GP_CL_PIPE,
	GP_CL_SAMPLER,
	GP_CL_PROGRAM,
	GP_CL_PROGRAM_BUILD, /* with `device` */
	GP_CL_KERNEL,
	GP_CL_KERNEL_ARGUMENT, /* with `argument` */
	GP_CL_KERNEL_WORK_GROUP, /* with `device` */
	GP_CL_EVENT,
	GP_CL_EVENT_PROFILING,
};

/* Which function to call, and on what. */
struct gp_cl_subject {
	enum gp_cl_family family;
	union {
		cl_platform_id platform;
		cl_context context;
		cl_command_queue queue;
		cl_mem memory;
		cl_sampler sampler;
		cl_program program;
		cl_kernel kernel;
		cl_event event;
	};
	cl_device_id device;
	cl_uint argument;
};

/* NULL once the ICD loader is loaded; else why it cannot be. */
const char *gp_cl_load(void);

/* As clGetPlatformIDs, and clGetDeviceIDs for devices of every type. */
cl_int gp_cl_get_platforms(
	cl_uint room, cl_platform_id *platforms, cl_uint *count);
cl_int gp_cl_get_devices(cl_platform_id platform, cl_uint room,
	cl_device_id *devices, cl_uint *count);

/* A value of 4 or 8 bytes; one of another size is CL_INVALID_VALUE. */
cl_int gp_cl_get_number(
	const struct gp_cl_subject *subject, cl_uint name, uint64_t *number);

/* A string of any length, for the caller to free; NULL after an error. */
cl_int gp_cl_get_string(
	const struct gp_cl_subject *subject, cl_uint name, char **string);

struct gp_cl_error_name {
	char text[48];
};

/* "CL_INVALID_VALUE", or "OpenCL error -9999" for a vendor's own code. */
struct gp_cl_error_name gp_cl_error_name(cl_int error);

#endif
