#ifndef GP_AMD_RADEON_TABLES_H
#define GP_AMD_RADEON_TABLES_H

#include "counters/counter.h"

enum gp_radeon_generation {
	GP_GFX8 = 1 << 0,
	GP_GFX9 = 1 << 1,
	GP_GFX10 = 1 << 2,
	GP_GFX10_3 = 1 << 3,
};

/* What a user sees of a named counter. The term of its name gives its value. */
struct gp_radeon_counter {
	char name[36];
	char unit[16];
	enum gp_type type;
	unsigned presets;
	char description[160];
};

/*
 * What a name stands for on some generations. A formula holds other terms,
 * the chip's constants, and hardware events: BLOCK.SELECTOR is the sum over
 * the block's instances, and ^BLOCK.SELECTOR is the largest of them.
 */
struct gp_radeon_term {
	char name[36];
	unsigned generations;
	char formula[96];
	bool needs_every_slice; /* of the L2 cache */
};

/* Each ends with an empty name. */
extern const struct gp_radeon_counter gp_radeon_counters[];
extern const struct gp_radeon_term gp_radeon_terms[];

/* The most that one compute unit adds to this counter of SQ in a cycle. */
unsigned gp_radeon_sq_rate(unsigned generation, size_t selector);

#endif
