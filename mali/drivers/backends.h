#ifndef GP_MALI_DRIVERS_BACKENDS_H
#define GP_MALI_DRIVERS_BACKENDS_H

#include "mali/reader.h"

bool gp_kbase_probe(
	struct gp_mali_device *device, int file, struct gp_status *status);
bool gp_panfrost_probe(
	struct gp_mali_device *device, int file, struct gp_status *status);

extern const struct gp_mali_interface gp_vinstr, gp_kinstr;

/* The handshake that each new descriptor of kbase's needs. Sets the ABI. */
bool gp_kbase_connect(struct gp_mali_device *device, int file);

/* A call of a driver before r21. `argument` starts with a legacy header. */
struct gp_kbase_legacy_header;
bool gp_kbase_legacy_call(int file, unsigned long request,
	struct gp_kbase_legacy_header *argument);

#endif
