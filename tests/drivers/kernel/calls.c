/* Takes ioctl and poll before Mesa's DRM shim, and serves sync objects. */
#include <dlfcn.h>
#include <drm.h>
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "counters/util/clock.h"
#include "tests/drivers/kernel/drivers.h"
#include "tests/drivers/kernel/gpu.h"

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static struct object sync_object(uint32_t handle, uint64_t point) {
	return (struct object){.kind = SYNC, .handle = handle, .point = point};
}

/* Jobs finish in order, so the last of them stands for all. */
static int wait_for_syncs(uint64_t handles, uint64_t points, uint32_t count,
	int64_t deadline_ns) {
	job_id last = 0;
	for (uint32_t i = 0; i < count; i++) {
		job_id job =
			object_job(sync_object(POINTER(uint32_t, handles)[i],
				points ? POINTER(uint64_t, points)[i] : 0));
		last = job > last ? job : last;
	}
	return gpu_wait(last, deadline_ns) ? 0 : -ETIME;
}

/* By number, since the structures grow from one Linux to the next. */
static int core_ioctl(unsigned number, void *argument) {
	static _Atomic uint32_t last_handle;
	switch (number) {
	case _IOC_NR(DRM_IOCTL_GET_CAP): {
		struct drm_get_cap *cap = argument;
		if (cap->capability != DRM_CAP_PRIME) {
			return LEFT_TO_SHIM;
		}
		cap->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
		return 0;
	}
	case _IOC_NR(DRM_IOCTL_GEM_CLOSE): {
		const struct drm_gem_close *closed = argument;
		object_set_job((struct object){.kind = BUFFER,
				       .handle = closed->handle},
			0);
		return LEFT_TO_SHIM;
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE): {
		struct drm_syncobj_create *create = argument;
		create->handle = ++last_handle;
		return 0;
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD): {
		struct drm_syncobj_handle *sync = argument;
		sync->fd = sync_file_create(
			object_job(sync_object(sync->handle, 0)));
		return 0;
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE): {
		const struct drm_syncobj_handle *sync = argument;
		job_id job = 0;
		sync_file_job(sync->fd, &job);
		object_set_job(sync_object(sync->handle, 0), job);
		return 0;
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_TRANSFER): {
		const struct drm_syncobj_transfer *copy = argument;
		object_set_job(sync_object(copy->dst_handle, copy->dst_point),
			object_job(sync_object(
				copy->src_handle, copy->src_point)));
		return 0;
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT): {
		const struct drm_syncobj_wait *wait = argument;
		return wait_for_syncs(wait->handles, 0, wait->count_handles,
			wait->timeout_nsec);
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT): {
		const struct drm_syncobj_timeline_wait *wait = argument;
		return wait_for_syncs(wait->handles, wait->points,
			wait->count_handles, wait->timeout_nsec);
	}
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL):
		return 0;
	}
	return LEFT_TO_SHIM;
}

EXPORT int ioctl(int fd, unsigned long request, ...) {
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	if (_IOC_TYPE(request) != DRM_IOCTL_BASE) {
		return NEXT(ioctl)(fd, request, argument);
	}

	const struct driver *driver = driver_named(getenv("KERNEL_DRIVER"));
	unsigned number = _IOC_NR(request);
	int result = number >= DRM_COMMAND_BASE && number < DRM_COMMAND_END
		? driver->ioctl(fd, number - DRM_COMMAND_BASE, argument)
		: core_ioctl(number, argument);
	if (result < 0) {
		errno = -result;
		return -1;
	}
	if (result == LEFT_TO_SHIM) {
		result = NEXT(ioctl)(fd, request, argument);
	}
	if (number == _IOC_NR(DRM_IOCTL_VERSION) && driver->minor_version) {
		struct drm_version *version = argument;
		version->version_minor = driver->minor_version;
	}
	return result;
}

static int poll_sync_file(
	struct pollfd *file, job_id job, uint64_t timeout_ns) {
	bool done = gpu_wait(job, deadline_after(timeout_ns));
	file->revents = done ? POLLIN : 0;
	return done;
}

EXPORT int poll(struct pollfd *files, nfds_t count, int timeout_ms) {
	job_id job;
	if (count != 1 || !sync_file_job(files->fd, &job)) {
		return NEXT(poll)(files, count, timeout_ms);
	}
	return poll_sync_file(files, job,
		timeout_ms < 0 ? INT64_MAX : timeout_ms * GP_NS_PER_MS);
}

EXPORT int ppoll(struct pollfd *files, nfds_t count,
	const struct timespec *timeout, const sigset_t *signals) {
	job_id job;
	if (count != 1 || !sync_file_job(files->fd, &job)) {
		return NEXT(ppoll)(files, count, timeout, signals);
	}
	return poll_sync_file(files, job,
		timeout ? (uint64_t)timeout->tv_sec * GP_NS_PER_S +
				timeout->tv_nsec
			: UINT64_MAX);
}
