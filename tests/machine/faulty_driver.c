/*
 * An ICD loader and driver in one, with one platform and no device. It prints
 * on standard output, and fails one query. With DRIVER_CRASH set it
 * aborts as it is loaded, under whatever library's name; with DRIVER_STOP it
 * ends the command that is waiting for it, as its user would.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

__attribute__((constructor)) static void crash(void) {
	if (getenv("DRIVER_CRASH")) {
		abort();
	}
	if (getenv("DRIVER_STOP")) {
		kill(getppid(), SIGTERM);
	}
}

cl_int clGetPlatformIDs(
	cl_uint room, cl_platform_id *platforms, cl_uint *count) {
	puts("chatter");
	if (count) {
		*count = 1;
	}
	return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name,
	size_t room, void *value, size_t *size) {
	static const char text[] = "odd\033[2J\xff";
	if (name == CL_PLATFORM_VENDOR) {
		return CL_OUT_OF_HOST_MEMORY;
	}
	memcpy(value, text, sizeof(text));
	*size = sizeof(text);
	return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type,
	cl_uint room, cl_device_id *devices, cl_uint *count) {
	return CL_DEVICE_NOT_FOUND;
}
