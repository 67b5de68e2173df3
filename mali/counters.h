#ifndef GP_MALI_COUNTERS_H
#define GP_MALI_COUNTERS_H

#include "counters/catalogue.h"
#include "mali/sample.h"

/* The tables as the catalogue's counters, and samples as a frame's cells. */

void gp_mali_counters_list(struct gp_catalogue *catalogue,
	struct gp_source *source, const struct gp_mali_device *device,
	enum gp_attribution attribution);

/* Whether the name or glob is a counter's on any Mali. */
bool gp_mali_counters_know(const char *name);

/* Marks the hardware counters that `request` needs. */
void gp_mali_counters_want(
	const struct gp_request *request, struct gp_mali_sample *sample);

void gp_mali_counters_fill(const struct gp_request *request,
	const struct gp_mali_sample *sample, int64_t span_ns,
	struct gp_frame *frame);

#endif
