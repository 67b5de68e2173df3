#ifndef GP_MALI_SAMPLE_H
#define GP_MALI_SAMPLE_H

#include "mali/device.h"

/* The most counters in a block, and those in one of a packed dump. */
#define GP_MALI_BLOCK_MAX 128
#define GP_MALI_PACKED_VALUES 64

/* A sum that a saturated or missing counter has spoilt. */
#define GP_MALI_UNKNOWN UINT64_MAX

/* The wanted counters of one type of block, summed over its instances. */
struct gp_mali_sums {
	size_t wanted_count;
	uint8_t wanted[GP_MALI_BLOCK_MAX];
	uint64_t mask[2]; /* the same counters, a bit for each */
	bool filled;
	uint64_t values[GP_MALI_BLOCK_MAX];
};

/* What the counters advanced by since the dump before. */
struct gp_mali_sample {
	struct gp_mali_sums blocks[GP_MALI_BLOCK_COUNT];
	const char *problem; /* why some sums are unknown, for the user */
	int64_t stamp_ns; /* the driver's, on CLOCK_MONOTONIC_RAW; or 0 */
	int64_t taken_ns;
};

void gp_mali_sample_want(
	struct gp_mali_sample *sample, enum gp_mali_block block, uint8_t index);

/* Forgets the values, but not what is wanted. */
void gp_mali_sample_clear(struct gp_mali_sample *sample);

void gp_mali_sample_add_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint64_t *values, size_t count);

/* A packed dump has 32-bit values in layout v4 or v5. These are its bytes. */
size_t gp_mali_packed_size(const struct gp_mali_device *device);

void gp_mali_sample_add_packed(struct gp_mali_sample *sample,
	const struct gp_mali_device *device, const uint32_t *dump);

/* The sum, or GP_MALI_UNKNOWN. */
uint64_t gp_mali_sample_get(const struct gp_mali_sample *sample,
	enum gp_mali_block block, uint8_t index);

#endif
