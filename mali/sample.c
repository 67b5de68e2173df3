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

bool gp_mali_sample_is_wide(const struct gp_mali_sample *sample) {
	for (size_t block = 0; block < GP_MALI_BLOCK_COUNT; block++) {
		if (sample->blocks[block].mask[1] != 0) {
			return true;
		}
	}
	return false;
}

void gp_mali_sample_clear(struct gp_mali_sample *sample) {
	for (size_t block = 0; block < GP_MALI_BLOCK_COUNT; block++) {
		struct gp_mali_sums *sums = &sample->blocks[block];
		for (size_t i = 0; i < sums->wanted_count; i++) {
			sums->values[sums->wanted[i]] = 0;
		}
		sums->known_count = 0;
	}
	sample->saturated = false;
	sample->stamp_ns = 0;
}

void gp_mali_sample_add_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint64_t *values, size_t count) {
	struct gp_mali_sums *sums = &sample->blocks[block];
	const uint8_t *end = sums->wanted + sums->wanted_count;
	for (const uint8_t *index = sums->wanted; index < end; index++) {
		if (*index < count) {
			sums->values[*index] += values[*index];
		}
	}
	sums->known_count = count;
}

static void add_v5_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint32_t *values) {
	struct gp_mali_sums *sums = &sample->blocks[block];
	const uint8_t *end = sums->wanted + sums->wanted_count;
	for (const uint8_t *index = sums->wanted; index < end; index++) {
		uint64_t *sum = &sums->values[*index];
		if (*index >= GP_MALI_V5_VALUES || *sum == GP_MALI_UNKNOWN) {
			continue;
		}
		if (values[*index] == UINT32_MAX) {
			*sum = GP_MALI_UNKNOWN;
			sample->saturated = true;
		} else {
			*sum += values[*index];
		}
	}
	sums->known_count = GP_MALI_V5_VALUES;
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
	return index < sums->known_count ? sums->values[index]
					 : GP_MALI_UNKNOWN;
}
