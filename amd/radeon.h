#ifndef GP_AMD_RADEON_H
#define GP_AMD_RADEON_H

#include "amd/groups.h"
#include "amd/radeon_tables.h"
#include "counters/catalogue.h"

/* What the named counters need to know of a Radeon under radeonsi. */
struct gp_radeon_chip {
	const struct gp_gpu *gpu;
	bool every_slice_read; /* by this version of Mesa */
	enum gp_radeon_generation generation; /* 0 for any other GPU */
	const char *name;
	/* Read with the groups; 0 if they cannot be. */
	bool shape_read;
	unsigned compute_units, shader_engines;
};

void gp_radeon_chip_init(
	struct gp_radeon_chip *chip, const struct gp_host *host);

/* Once, if the groups are loaded and are a Radeon's. */
void gp_radeon_read_shape(
	struct gp_radeon_chip *chip, struct gp_groups *groups);

/*
 * For how many cycles a counter is sure to fit the 32 bits that Mesa keeps of
 * it. The SQ of a shader engine adds up all of that engine's compute units.
 */
uint64_t gp_radeon_safe_cycles(const struct gp_radeon_chip *chip,
	const struct gp_group *group, size_t selector);

const char *gp_radeon_generation_name(enum gp_radeon_generation generation);

/* Whether it is a named counter of any generation. */
bool gp_radeon_knows(const char *name);

/* Adds the chip's named counters that a name, glob or preset selects. */
void gp_radeon_list(struct gp_radeon_chip *chip, struct gp_groups *groups,
	struct gp_catalogue *catalogue, struct gp_source *source,
	const char *wanted);

#endif
