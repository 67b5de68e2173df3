/*
 * Preloaded before the amdgpu rig, it refuses to read sensors while the file
 * "resetting" exists, as the kernel does during a GPU reset, and while
 * "no-dpm" does. It ends a game whose main thread reads one.
 */
#include <amdgpu_drm.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

int ioctl(int descriptor, unsigned long request, ...) {
	va_list arguments;
	va_start(arguments, request);
	struct drm_amdgpu_info *info =
		va_arg(arguments, struct drm_amdgpu_info *);
	va_end(arguments);

	if (request == DRM_IOCTL_AMDGPU_INFO &&
		info->query == AMDGPU_INFO_SENSOR) {
		if (gettid() == getpid()) {
			abort();
		}
		bool resetting = access("resetting", F_OK) == 0;
		if (resetting || access("no-dpm", F_OK) == 0) {
			errno = resetting ? EPERM : ENOENT;
			return -1;
		}
	}
	/* Once only, since dlsym wipes the game's dlerror(). */
	static __typeof__(ioctl) *next;
	if (!next) {
		next = dlsym(RTLD_NEXT, "ioctl");
	}
	return next(descriptor, request, info);
}
