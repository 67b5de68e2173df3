/* The DRM core, and the way in for every ioctl. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/amd/rig/device.h"

#define NR(name) _IOC_NR(DRM_IOCTL_##name)

pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;

static void copy_string(char *to, __kernel_size_t *len, const char *from) {
	if (to) {
		memcpy(to, from, strnlen(from, *len));
	}
	*len = strlen(from);
}

static int get_version(struct drm_version *v) {
	v->version_major = 3;
	v->version_minor = 54; /* the least that Mesa 26.1 takes */
	v->version_patchlevel = 0;
	copy_string(v->name, &v->name_len, "amdgpu");
	copy_string(v->date, &v->date_len, "20150101");
	copy_string(v->desc, &v->desc_len, "AMD GPU");
	return 0;
}

static int get_cap(struct drm_get_cap *c) {
	if (c->capability == DRM_CAP_PRIME) {
		c->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
	} else {
		c->value = c->capability == DRM_CAP_SYNCOBJ ||
			c->capability == DRM_CAP_TIMESTAMP_MONOTONIC;
	}
	return 0;
}

void drm_fdinfo(int out, ino_t file) {
	pthread_mutex_lock(&device_lock);
	bool renders = buffers_held_by(file);
	dprintf(out,
		"pos:\t0\nflags:\t02100002\ndrm-driver:\tamdgpu\ndrm-pdev:\t0000:03:00.0\n"
		"drm-client-id:\t%lu\ndrm-memory-vram:\t%" PRIu64 " KiB\n",
		(unsigned long)file, renders ? buffers_size() >> 10 : 0);
	if (renders && pm4_draws()) {
		dprintf(out, "drm-engine-gfx:\t%" PRIu64 " ns\n",
			pm4_draws() * DRAW_NS);
	}
	pthread_mutex_unlock(&device_lock);
}

static int dispatch(int fd, ino_t file, unsigned int nr, void *arg) {
	switch (nr) {
	case NR(VERSION):
		return get_version(arg);
	case NR(GET_CAP):
		return get_cap(arg);
	case NR(GEM_CLOSE):
		return gem_close(arg);
	case NR(PRIME_HANDLE_TO_FD):
		return prime_export(arg);
	case NR(PRIME_FD_TO_HANDLE):
		return prime_import(arg, file);
	case NR(AMDGPU_INFO):
		return query_info(arg);
	case NR(AMDGPU_CTX):
		return context_op(arg);
	case NR(AMDGPU_GEM_CREATE):
		return gem_create(arg, file);
	case NR(AMDGPU_GEM_MMAP):
		return gem_mmap(arg);
	case NR(AMDGPU_GEM_METADATA):
		return gem_metadata(arg);
	case NR(AMDGPU_GEM_OP):
		return gem_op(arg);
	case NR(AMDGPU_GEM_VA):
		return gem_va(arg);
	case NR(AMDGPU_GEM_WAIT_IDLE):
		return wait_idle(arg);
	case NR(AMDGPU_CS):
		return submit(arg);
	case NR(AMDGPU_WAIT_CS):
		return wait_cs(arg);
	case NR(AMDGPU_FENCE_TO_HANDLE):
		return fence_to_handle(arg);
	case NR(SYNCOBJ_WAIT):
		return syncobj_wait(arg);
	case NR(SYNCOBJ_FD_TO_HANDLE):
		return syncobj_import(arg);
	case NR(GET_CLIENT):
		((struct drm_client *)arg)->auth = 1;
		return 0;
	case NR(GET_MAGIC):
		((struct drm_auth *)arg)->magic = 1;
		return 0;
	case NR(SYNCOBJ_CREATE):
		return syncobj_new(
			&((struct drm_syncobj_create *)arg)->handle, 0);
	case NR(SYNCOBJ_DESTROY):
		syncobj_destroy(((struct drm_syncobj_destroy *)arg)->handle);
		return 0;
	case NR(SYNCOBJ_HANDLE_TO_FD):
		return syncobj_export(arg);
	case NR(SYNCOBJ_RESET):
	case NR(SYNCOBJ_SIGNAL):
	case NR(AMDGPU_VM):
	case NR(AUTH_MAGIC):
	case NR(SET_MASTER):
	case NR(DROP_MASTER):
		return 0;
	default:
		return kms_ioctl(fd, nr, arg);
	}
}

int drm_ioctl(int fd, ino_t file, unsigned long request, void *arg) {
	int err;

	pthread_mutex_lock(&device_lock);
	if (!owner) {
		owner = getpid();
		buffers_start();
		submits_start();
	}
	err = dispatch(fd, file, _IOC_NR(request), arg);
	pthread_mutex_unlock(&device_lock);
	if (err && err != -ETIME && getenv("AMDRIG_DEBUG")) {
		fprintf(stderr, "amdrig: ioctl 0x%02lx, query 0x%02x: %s\n",
			_IOC_NR(request),
			_IOC_NR(request) == NR(AMDGPU_INFO)
				? ((struct drm_amdgpu_info *)arg)->query
				: 0,
			strerror(-err));
	}
	return err;
}

__attribute__((destructor)) static void report(void) {
	if (owner == getpid() && getenv("AMDRIG_STATS")) {
		submits_report();
	}
}
