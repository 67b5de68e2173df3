#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/info/cl_query.h"

/* Nearly every string fits, and then takes one call instead of three. */
#define SMALL_STRING 256

/* Written once, under `load_once`. */
static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static void *loader;
static char load_error[256];

/* An old loader lacks the newer functions. */
#define CALL(function, ...) \
	(find(#function) ? ((__typeof__(function) *)find(#function))( \
				   __VA_ARGS__) \
			 : CL_INVALID_OPERATION)

static void load(void) {
	loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
	if (!loader) {
		snprintf(load_error, sizeof(load_error), "%s", dlerror());
		/* Arm's drivers may install this name alone. */
		loader = dlopen("libOpenCL.so", RTLD_LAZY);
	}
}

const char *gp_cl_load(void) {
	pthread_once(&load_once, load);
	return loader ? NULL : load_error;
}

static void *find(const char *name) {
	return gp_cl_load() ? NULL : dlsym(loader, name);
}

cl_int gp_cl_get_platforms(
	cl_uint room, cl_platform_id *platforms, cl_uint *count) {
	return CALL(clGetPlatformIDs, room, platforms, count);
}

cl_int gp_cl_get_devices(cl_platform_id platform, cl_uint room,
	cl_device_id *devices, cl_uint *count) {
	/* PoCL 3.1 hands a second caller devices that are not yet set up. */
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	pthread_mutex_lock(&lock);
	cl_int error = CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, room,
		devices, count);
	pthread_mutex_unlock(&lock);
	return error;
}

static cl_int get_info(const struct gp_cl_subject *of, cl_uint name,
	size_t room, void *value, size_t *size) {
	switch (of->family) {
	case GP_CL_PLATFORM:
		return CALL(clGetPlatformInfo, of->platform, name, room, value,
			size);
	case GP_CL_DEVICE:
		return CALL(
			clGetDeviceInfo, of->device, name, room, value, size);
	case GP_CL_CONTEXT:
		return CALL(
			clGetContextInfo, of->context, name, room, value, size);
	case GP_CL_QUEUE:
		return CALL(clGetCommandQueueInfo, of->queue, name, room, value,
			size);
	case GP_CL_MEMORY:
		return CALL(clGetMemObjectInfo, of->memory, name, room, value,
			size);
	case GP_CL_IMAGE:
		return CALL(
			clGetImageInfo, of->memory, name, room, value, size);
	case GP_CL_PIPE:
		return CALL(clGetPipeInfo, of->memory, name, room, value, size);
	case GP_CL_SAMPLER:
		return CALL(
			clGetSamplerInfo, of->sampler, name, room, value, size);
	case GP_CL_PROGRAM:
		return CALL(
			clGetProgramInfo, of->program, name, room, value, size);
	case GP_CL_PROGRAM_BUILD:
		return CALL(clGetProgramBuildInfo, of->program, of->device,
			name, room, value, size);
	case GP_CL_KERNEL:
		return CALL(
			clGetKernelInfo, of->kernel, name, room, value, size);
	case GP_CL_KERNEL_ARGUMENT:
		return CALL(clGetKernelArgInfo, of->kernel, of->argument, name,
			room, value, size);
	case GP_CL_KERNEL_WORK_GROUP:
		return CALL(clGetKernelWorkGroupInfo, of->kernel, of->device,
			name, room, value, size);
	case GP_CL_EVENT:
		return CALL(clGetEventInfo, of->event, name, room, value, size);
	case GP_CL_EVENT_PROFILING:
		return CALL(clGetEventProfilingInfo, of->event, name, room,
			value, size);
	}
	return CL_INVALID_VALUE;
}

cl_int gp_cl_get_number(
	const struct gp_cl_subject *subject, cl_uint name, uint64_t *number) {
	union {
		uint32_t narrow;
		uint64_t wide;
	} value = {0};
	size_t size = 0;
	cl_int error = get_info(subject, name, sizeof(value), &value, &size);
	if (error != CL_SUCCESS) {
		return error;
	}
	if (size != sizeof(value.narrow) && size != sizeof(value.wide)) {
		return CL_INVALID_VALUE;
	}
	*number = size == sizeof(value.narrow) ? value.narrow : value.wide;
	return CL_SUCCESS;
}

static cl_int get_long_string(
	const struct gp_cl_subject *subject, cl_uint name, char **string) {
	size_t size = 0;
	cl_int error = get_info(subject, name, 0, NULL, &size);
	if (error != CL_SUCCESS) {
		return error;
	}
	char *text = gp_alloc(size + 1, 1);
	error = get_info(subject, name, size, text, NULL);
	if (error == CL_SUCCESS) {
		*string = text;
	} else {
		free(text);
	}
	return error;
}

cl_int gp_cl_get_string(
	const struct gp_cl_subject *subject, cl_uint name, char **string) {
	*string = NULL;
	char small[SMALL_STRING + 1] = {0};
	size_t size = 0;
	cl_int error = get_info(subject, name, SMALL_STRING, small, &size);
	/* Too small a buffer and an unknown name give the same error. */
	if (error == CL_INVALID_VALUE ||
		(error == CL_SUCCESS && size > SMALL_STRING)) {
		return get_long_string(subject, name, string);
	}
	if (error == CL_SUCCESS) {
		*string = gp_format("%s", small);
	}
	return error;
}
