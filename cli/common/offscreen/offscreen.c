#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "cli/common/offscreen/offscreen.h"
#include "cli/common/path.h"
#include "counters/util/array.h"

#define DEVICES_MAX 16

const char *gp_platform_name(enum gp_platform platform) {
	static const char *const names[] = {
		"egl-gbm", "egl-device", "egl-surfaceless", "egl", "glx"};
	return names[platform];
}

/* Display controllers come last: they have no render node. */
static size_t find_gbm_routes(struct gp_offscreen_route *routes) {
	drmDevicePtr devices[DEVICES_MAX];
	int found = drmGetDevices2(0, devices, DEVICES_MAX);
	found = found < DEVICES_MAX ? found : DEVICES_MAX;
	static const int kinds[] = {DRM_NODE_RENDER, DRM_NODE_PRIMARY};
	size_t count = 0;
	for (size_t k = 0; k < GP_LENGTH(kinds); k++) {
		for (int i = 0; i < found; i++) {
			if (!devices[i] ||
				!(devices[i]->available_nodes &
					1 << kinds[k])) {
				continue;
			}
			struct gp_offscreen_route *route = &routes[count++];
			*route = (struct gp_offscreen_route){
				.platform = GP_PLATFORM_GBM};
			snprintf(route->node, sizeof(route->node), "%s",
				devices[i]->nodes[kinds[k]]);
			drmFreeDevice(&devices[i]);
		}
	}
	drmFreeDevices(devices, found);
	return count;
}

size_t gp_offscreen_routes_find(
	struct gp_offscreen_route routes[GP_ROUTES_MAX]) {
	/* Mesa would warn of each route that is tried in vain. */
	setenv("EGL_LOG_LEVEL", "fatal", 0);
	size_t count = find_gbm_routes(routes);
	count += gp_egl_find_devices(routes + count, DEVICES_MAX);
	for (enum gp_platform platform = GP_PLATFORM_SURFACELESS;
		platform <= GP_PLATFORM_GLX; platform++) {
		routes[count++] =
			(struct gp_offscreen_route){.platform = platform};
	}
	for (size_t i = 0; i < count; i++) {
		routes[i].index = i;
	}
	return count;
}

bool gp_offscreen_open(struct gp_offscreen *context,
	const struct gp_offscreen_route *route, struct gp_status *why) {
	*context = (struct gp_offscreen){.route = *route};
	if (route->platform == GP_PLATFORM_GLX) {
		context->glx = gp_glx_create(&context->gl, why);
	} else {
		context->egl = gp_egl_create(route, &context->gl, why);
	}
	return context->egl || context->glx;
}

bool gp_offscreen_open_best(
	struct gp_offscreen *context, const char *node, struct gp_status *why) {
	struct gp_offscreen_route routes[GP_ROUTES_MAX];
	size_t count = gp_offscreen_routes_find(routes);
	const struct gp_offscreen_route *software = NULL;
	bool explained = false;
	gp_status_set(why, "%s is not a GPU's render node", node ? node : "");
	for (size_t i = 0; i < count; i++) {
		struct gp_status failure;
		if (node && !gp_is_same_file(node, routes[i].node)) {
			continue;
		}
		if (gp_offscreen_open(context, &routes[i], &failure)) {
			if (!context->gl.driver.software) {
				return true;
			}
			gp_offscreen_close(context);
			software = software ? software : &routes[i];
		} else if (!explained) {
			*why = failure;
			explained = true;
		}
	}
	return software && gp_offscreen_open(context, software, why);
}

bool gp_offscreen_swap(struct gp_offscreen *context) {
	return context->egl ? gp_egl_swap(context->egl)
			    : gp_glx_swap(context->glx);
}

void gp_offscreen_close(struct gp_offscreen *context) {
	gp_egl_destroy(context->egl);
	gp_glx_destroy(context->glx);
	gp_gl_finish(&context->gl);
	*context = (struct gp_offscreen){0};
}
