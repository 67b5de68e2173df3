#include <stdlib.h>
#include <string.h>

#include "amd/monitor.h"
#include "amd/radeon.h"
#include "amd/raw.h"
#include "amd/sampler.h"
#include "util/array.h"

#define EXTENSION "GL_AMD_performance_monitor"

struct monitor_source {
	struct gp_source base;
	struct gp_groups groups;
	struct gp_radeon_chip chip;
	gp_monitor_owner owner;
};

static struct monitor_source *source_from(struct gp_source *base) {
	return GP_CONTAINER_OF(base, struct monitor_source, base);
}

/* What a user can do about a driver that offers few counters or none. */
static const char *advice(const struct gp_gl *gl) {
	if (strstr(gl->vendor, "freedreno")) {
		return "; freedreno's hardware counters need FD_MESA_DEBUG=perfcntrs";
	}
	if (strstr(gl->vendor, "AMD") && strstr(gl->renderer, "DRM ")) {
		return "; named counters need GFX8 to GFX10.3, and Mesa has none from RDNA 3 on (use gpu_busy_ms)";
	}
	return "";
}

static struct gp_source *monitor_create(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_gl *gl = host->gl;
	struct gp_groups groups;
	if (!gl) {
		gp_status_set(status, "there is no GL context");
		return NULL;
	}
	if (!gp_groups_init(&groups, gl)) {
		gp_status_set(status,
			"the driver for %.100s lacks " EXTENSION "%s",
			gl->renderer, advice(gl));
		return NULL;
	}
	struct monitor_source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	source->groups = groups;
	gp_radeon_chip_init(&source->chip, host);
	if (source->chip.generation) {
		gp_status_set(status, EXTENSION " on %s, a %s Radeon",
			source->chip.name,
			gp_radeon_generation_name(source->chip.generation));
	} else {
		gp_status_set(status,
			EXTENSION " with the driver's own counters%s",
			advice(gl));
	}
	return &source->base;
}

/* Never all: each counter has more spellings than any listing shows. */
static bool monitor_list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	struct monitor_source *source = source_from(base);
	gp_radeon_list(&source->chip, &source->groups, catalogue, base, wanted);
	gp_raw_list(&source->groups, catalogue, base, wanted);
	return false;
}

static bool monitor_knows(const char *name) {
	return strchr(name, '.') || gp_radeon_knows(name);
}

static struct gp_sampler *monitor_open(struct gp_source *base,
	const struct gp_request *request, const struct gp_gl *gl,
	const struct gp_game_state *game) {
	struct monitor_source *source = source_from(base);
	return gp_monitor_sampler_open(
		&source->groups, &source->owner, request, gl, game);
}

static void monitor_destroy(struct gp_source *base) {
	struct monitor_source *source = source_from(base);
	gp_groups_finish(&source->groups);
	free(source);
}

const struct gp_source_impl gp_monitor_source = {
	.name = "monitor",
	.create = monitor_create,
	.list = monitor_list,
	.knows = monitor_knows,
	.open = monitor_open,
	.begin = gp_monitor_sampler_begin,
	.end = gp_monitor_sampler_end,
	.collect = gp_monitor_sampler_collect,
	.game_call = gp_monitor_sampler_game_call,
	.close = gp_monitor_sampler_close,
	.destroy = monitor_destroy,
};
