#ifndef GP_AMD_RADEON_CHIP_H
#define GP_AMD_RADEON_CHIP_H

#include "amd/groups.h"
#include "counters/source.h"

enum gp_radeon_generation {
	GP_GFX8 = 1 << 0,
	GP_GFX9 = 1 << 1,
	GP_GFX10 = 1 << 2,
	GP_GFX10_3 = 1 << 3,
};

/* What the named counters need to know of a Radeon under radeonsi. */
struct gp_radeon_chip {
	const struct gp_gpu *gpu;
	bool every_slice_read; /* by this version of Mesa */
	enum gp_radeon_generation generation; /* 0 for any other GPU */
	const char *name;
	/* Each is read when first needed, and stays 0 if it cannot be. */
	bool shape_read, l2_scale_read;
	unsigned compute_units, shader_engines, l2_scale;
};

void gp_radeon_chip_init(
	struct gp_radeon_chip *chip, const struct gp_host *host);

const char *gp_radeon_generation_name(enum gp_radeon_generation generation);

/*
 * A constant of the chip, for formulas; 0 if it is unknown.
 *
 *	compute_units, shader_engines
 *	l2_scale     L2 slices for each one that Mesa reads
 *	wrap_cycles  the time in which one event a cycle from each compute unit
 *	             fills a shader engine's 32-bit counter
 */
uint64_t gp_radeon_chip_constant(struct gp_radeon_chip *chip,
	struct gp_groups *groups, const char *name);

#endif
