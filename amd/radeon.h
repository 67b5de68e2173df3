#ifndef GP_AMD_RADEON_H
#define GP_AMD_RADEON_H

#include "amd/radeon_chip.h"
#include "counters/catalogue.h"

/* Whether it is a named counter of any generation. */
bool gp_radeon_knows(const char *name);

/* Adds the chip's named counters that a name, glob or preset selects. */
void gp_radeon_list(struct gp_radeon_chip *chip, struct gp_groups *groups,
	struct gp_catalogue *catalogue, struct gp_source *source,
	const char *wanted);

#endif
