#include <errno.h>
#include <fcntl.h>
#include <gbm.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/common/offscreen/platforms.h"

struct gp_gbm {
	__typeof__(gbm_create_device) *gbm_create_device;
	__typeof__(gbm_device_destroy) *gbm_device_destroy;
	__typeof__(gbm_surface_create) *gbm_surface_create;
	__typeof__(gbm_surface_destroy) *gbm_surface_destroy;
	__typeof__(gbm_surface_lock_front_buffer)
		*gbm_surface_lock_front_buffer;
	__typeof__(gbm_surface_release_buffer) *gbm_surface_release_buffer;

	int fd;
	struct gbm_device *device;
	struct gbm_surface *surface;
};

static bool load(struct gp_gbm *gbm) {
	void *library = dlopen("libgbm.so.1", RTLD_LAZY);
	return library && GP_LOAD(*gbm, library, gbm_create_device) &&
		GP_LOAD(*gbm, library, gbm_device_destroy) &&
		GP_LOAD(*gbm, library, gbm_surface_create) &&
		GP_LOAD(*gbm, library, gbm_surface_destroy) &&
		GP_LOAD(*gbm, library, gbm_surface_lock_front_buffer) &&
		GP_LOAD(*gbm, library, gbm_surface_release_buffer);
}

static bool open_window(
	struct gp_gbm *gbm, const char *node, struct gp_status *why) {
	gbm->fd = open(node, O_RDWR | O_CLOEXEC);
	if (gbm->fd < 0) {
		gp_status_set(why, "cannot open %s: %s%s", node,
			strerror(errno),
			errno == EACCES ? " (join the group that owns it)"
					: "");
		return false;
	}
	if (!load(gbm)) {
		gp_status_set(why, "%s", dlerror());
		return false;
	}
	gbm->device = gbm->gbm_create_device(gbm->fd);
	if (gbm->device) {
		gbm->surface = gbm->gbm_surface_create(gbm->device,
			GP_SURFACE_SIDE, GP_SURFACE_SIDE,
			(uint32_t)gp_gbm_format(), GBM_BO_USE_RENDERING);
	}
	if (!gbm->surface) {
		gp_status_set(why, "GBM has no driver for %s", node);
	}
	return gbm->surface != NULL;
}

struct gp_gbm *gp_gbm_create(const char *node, struct gp_status *why) {
	struct gp_gbm *gbm = gp_alloc(1, sizeof(*gbm));
	if (!open_window(gbm, node, why)) {
		gp_gbm_destroy(gbm);
		return NULL;
	}
	return gbm;
}

struct gbm_device *gp_gbm_device(const struct gp_gbm *gbm) {
	return gbm->device;
}

struct gbm_surface *gp_gbm_surface(const struct gp_gbm *gbm) {
	return gbm->surface;
}

EGLint gp_gbm_format(void) {
	return GBM_FORMAT_XRGB8888;
}

void gp_gbm_recycle(struct gp_gbm *gbm) {
	struct gbm_bo *front = gbm->gbm_surface_lock_front_buffer(gbm->surface);
	if (front) {
		gbm->gbm_surface_release_buffer(gbm->surface, front);
	}
}

void gp_gbm_destroy(struct gp_gbm *gbm) {
	if (!gbm) {
		return;
	}
	if (gbm->surface) {
		gbm->gbm_surface_destroy(gbm->surface);
	}
	if (gbm->device) {
		gbm->gbm_device_destroy(gbm->device);
	}
	if (gbm->fd >= 0) {
		close(gbm->fd);
	}
	free(gbm);
}
