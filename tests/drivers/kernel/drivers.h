#ifndef TESTS_DRIVERS_KERNEL_DRIVERS_H
#define TESTS_DRIVERS_KERNEL_DRIVERS_H

/* Besides 0 and a negative errno: Mesa's DRM shim answers this call. */
#define LEFT_TO_SHIM 1

/* An ioctl's argument holds pointers as 64-bit numbers. */
#define POINTER(type, address) ((type *)(uintptr_t)(address))

struct driver {
	const char *name;
	int minor_version; /* if the shim's is too old to have timestamps */
	/* `number` counts from DRM_COMMAND_BASE. */
	int (*ioctl)(int fd, unsigned number, void *argument);
};

/* Aborts if there is none of that name. */
const struct driver *driver_named(const char *name);

#endif
