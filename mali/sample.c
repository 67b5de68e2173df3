#include "mali/sample.h"

void gp_mali_sample_want(struct gp_mali_sample *sample,
	enum gp_mali_block block, uint8_t index) {
	struct gp_mali_sums *sums = &sample->blocks[block];
	uint64_t bit = UINT64_C(1) << index % 64;
	if (!(sums->mask[index / 64] & bit)) {
		sums->mask[index / 64] |= bit;
		sums->wanted[sums->wanted_count++] = index;
	}
}

void gp_mali_sample_clear(struct gp_mali_sample *sample) {
	for (size_t block = 0; block < GP_MALI_BLOCK_COUNT; block++) {
		struct gp_mali_sums *sums = &sample->blocks[block];
		for (size_t i = 0; i < sums->wanted_count; i++) {
			sums->values[sums->wanted[i]] = 0;
		}
		sums->filled = false;
	}
	sample->problem = NULL;
	sample->stamp_ns = 0;
}

static void add(uint64_t *sum, uint64_t value) {
	if (__builtin_add_overflow(*sum, value, sum)) {
		*sum = GP_MALI_UNKNOWN;
	}
}

void gp_mali_sample_add_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint64_t *values, size_t count) {
	struct gp_mali_sums *sums = &sample->blocks[block];
	for (size_t i = 0; i < sums->wanted_count; i++) {
		uint8_t index = sums->wanted[i];
		add(&sums->values[index],
			index < count ? values[index] : GP_MALI_UNKNOWN);
	}
	sums->filled = true;
}

static void add_v5_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint32_t *values) {
	struct gp_mali_sums *sums = &sample->blocks[block];
	for (size_t i = 0; i < sums->wanted_count; i++) {
		uint8_t index = sums->wanted[i];
		if (index >= GP_MALI_V5_VALUES) {
			sums->values[index] = GP_MALI_UNKNOWN;
			sample->problem =
				"the Mali driver gives only vinstr, which lacks some of "
				"the chosen counters, so their cells stay empty; use a "
				"kernel with kinstr_prfcnt";
		} else if (values[index] == UINT32_MAX) {
			sums->values[index] = GP_MALI_UNKNOWN;
			sample->problem = GP_MALI_OVERFLOW_TEXT;
		} else {
			add(&sums->values[index], values[index]);
		}
	}
	sums->filled = true;
}

size_t gp_mali_v5_size(const struct gp_mali_device *device) {
	size_t core_places = 64 - (size_t)__builtin_clzll(device->core_mask);
	return (2 + device->l2_slices + core_places) * GP_MALI_V5_VALUES *
		sizeof(uint32_t);
}

void gp_mali_sample_add_v5(struct gp_mali_sample *sample,
	const struct gp_mali_device *device, const uint32_t *dump) {
	add_v5_block(sample, GP_MALI_BLOCK_FE, dump);
	dump += GP_MALI_V5_VALUES;
	add_v5_block(sample, GP_MALI_BLOCK_TILER, dump);
	dump += GP_MALI_V5_VALUES;
	for (unsigned slice = 0; slice < device->l2_slices; slice++) {
		add_v5_block(sample, GP_MALI_BLOCK_MEM, dump);
		dump += GP_MALI_V5_VALUES;
	}
	/* An absent core keeps its place, with whatever happens to be in it. */
	for (uint64_t left = device->core_mask; left != 0; left &= left - 1) {
		add_v5_block(sample, GP_MALI_BLOCK_CORE,
			dump + __builtin_ctzll(left) * GP_MALI_V5_VALUES);
	}
}

uint64_t gp_mali_sample_get(const struct gp_mali_sample *sample,
	enum gp_mali_block block, uint8_t index) {
	const struct gp_mali_sums *sums = &sample->blocks[block];
	return sums->filled ? sums->values[index] : GP_MALI_UNKNOWN;
}
