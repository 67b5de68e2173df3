#ifndef GP_SHIM_LOG_SIDECAR_H
#define GP_SHIM_LOG_SIDECAR_H

#include "counters/plan.h"
#include "shim/settings.h"

/* What a log was made on. Each is NULL if no context was current. */
struct gp_log_origin {
	const char *api;
	char *gpu;
	char *vendor;
	char *driver;
};

struct gp_mark {
	int64_t ns;
	char *label;
	/* Of the first frame to end after it; 0 until there is one. */
	uint32_t surface;
	uint64_t frame;
};

struct gp_sidecar {
	const struct gp_plan *plan;
	const struct gp_log_origin *origin;
	const struct gp_settings *settings;
	struct gp_mark *marks;
	size_t mark_count;
	uint64_t dropped_rows;
};

/* Writes or replaces the JSON file beside the log, whole or not at all. */
void gp_sidecar_write(const struct gp_sidecar *sidecar, const char *log_path);

#endif
