#ifndef GP_MALI_DEVICE_H
#define GP_MALI_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

#include "counters/source.h"
#include "mali/table.h"

enum gp_mali_driver {
	GP_MALI_DRIVER_KBASE_LEGACY, /* before r21 */
	GP_MALI_DRIVER_KBASE_JM,
	GP_MALI_DRIVER_KBASE_CSF,
	GP_MALI_DRIVER_PANFROST,
};

enum gp_mali_interface {
	GP_MALI_INTERFACE_NONE,
	GP_MALI_INTERFACE_VINSTR,
	GP_MALI_INTERFACE_KINSTR,
	GP_MALI_INTERFACE_PERFCNT,
};

/* A Mali GPU as its kernel driver describes it. */
struct gp_mali_device {
	char node[32]; /* "/dev/mali0" */
	enum gp_mali_driver driver;
	unsigned abi_major, abi_minor;
	enum gp_mali_interface interface; /* for counters; the first to try */

	const struct gp_mali_model *model; /* NULL if the id is unknown */
	uint64_t raw_id;
	uint64_t core_mask;
	unsigned core_count;
	unsigned l2_slices;
	unsigned bus_bytes; /* in one beat of the external bus; 0 if unknown */
};

/*
 * Whether kbase or panfrost described a GPU. `status` sums it up, or says why
 * there are no counters. Switches nothing on and keeps nothing open. The host
 * need not have its `gpu` yet.
 */
bool gp_mali_device_find(struct gp_mali_device *device,
	const struct gp_host *host, struct gp_status *status);

/* "kbase" or "panfrost". */
const char *gp_mali_driver_name(enum gp_mali_driver driver);

/* "none", "vinstr", "kinstr_prfcnt" or "perfcnt". */
const char *gp_mali_interface_name(enum gp_mali_interface interface);

#endif
