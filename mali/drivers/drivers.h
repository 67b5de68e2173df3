#ifndef GP_MALI_DRIVERS_DRIVERS_H
#define GP_MALI_DRIVERS_DRIVERS_H

#include "mali/reader.h"

/*
 * Whether a kernel driver described a GPU. `status` sums it up, or says why
 * there are no counters. Switches nothing on and keeps nothing open. The host
 * need not have its `gpu` yet.
 */
bool gp_mali_device_find(struct gp_mali_device *device,
	const struct gp_host *host, struct gp_status *status);

#endif
