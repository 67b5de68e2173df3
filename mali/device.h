#ifndef GP_MALI_DEVICE_H
#define GP_MALI_DEVICE_H

#include "counters/source.h"
#include "mali/table.h"

/* A Mali GPU as its kernel driver describes it. */
struct gp_mali_device {
	const struct gp_mali_driver *driver;
	char node[32]; /* "/dev/mali0" */
	unsigned abi_major, abi_minor;
	/* The ways to its counters, in the order to try them; NULL for none. */
	const struct gp_mali_interface *interfaces[2];

	const struct gp_mali_model *model; /* NULL if the id is unknown */
	uint64_t raw_id;
	uint64_t core_mask; /* of the cores that the driver uses */
	uint64_t group_mask; /* the first core of each core group */
	unsigned core_count;
	unsigned l2_slices;
	unsigned bus_bytes; /* in one beat of the external bus; 0 if unknown */
};

struct gp_mali_driver {
	const char *name;
	const char *node; /* NULL for a DRM driver, which has a render node */
	int access;
	/* Fills `status` if it fails or leaves the device with no interface. */
	bool (*probe)(struct gp_mali_device *device, int file,
		struct gp_status *status);
};

struct gp_mali_properties {
	uint64_t raw_id, core_mask, group_mask, l2_slices, l2_features;
	bool first_group_only; /* the driver leaves the others off */
};

void gp_mali_device_describe(struct gp_mali_device *device,
	const struct gp_mali_properties *properties);

/* The cores of the lowest group that is in `groups`. */
uint64_t gp_mali_group_cores(
	const struct gp_mali_device *device, uint64_t groups);

/* Whether the tables serve for this GPU. If not, `status` says why. */
bool gp_mali_device_is_known(
	const struct gp_mali_device *device, struct gp_status *status);

/* A new descriptor on its node, or -1 and errno. */
int gp_mali_device_open(const struct gp_mali_device *device);

#endif
