#include "mali/sample.h"

/* The places in a core group of layout v4. Its cores come first. */
enum {
	V4_CORES = 4,
	V4_TILER = 4,
	V4_MEM = 5,
	V4_FE = 7,
	V4_BLOCKS = 8,
};

/* The word of a block's header that says which counters are enabled. */
#define HEADER_MASK 2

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

static void spoil(
	struct gp_mali_sample *sample, uint64_t *sum, const char *problem) {
	*sum = GP_MALI_UNKNOWN;
	sample->problem = problem;
}

/* The hardware stops at 32 bits, even where the driver passes on 64. */
static void add(struct gp_mali_sample *sample, uint64_t *sum, uint64_t value) {
	if (value >= UINT32_MAX) {
		spoil(sample, sum,
			"Mali counters overflowed in a frame, so their cells in it are empty; keep the GPU's work for one frame under a few seconds");
	} else if (*sum != GP_MALI_UNKNOWN) {
		*sum += value;
	}
}

void gp_mali_sample_add_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint64_t *values, size_t count) {
	struct gp_mali_sums *sums = &sample->blocks[block];
	for (size_t i = 0; i < sums->wanted_count; i++) {
		uint8_t index = sums->wanted[i];
		if (index < count) {
			add(sample, &sums->values[index], values[index]);
		} else {
			sums->values[index] = GP_MALI_UNKNOWN;
		}
	}
	sums->filled = true;
}

static void add_packed_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint32_t *dump, size_t place) {
	const uint32_t *values = dump + place * GP_MALI_PACKED_VALUES;
	struct gp_mali_sums *sums = &sample->blocks[block];
	for (size_t i = 0; i < sums->wanted_count; i++) {
		uint8_t index = sums->wanted[i];
		if (index < GP_MALI_PACKED_VALUES) {
			add(sample, &sums->values[index], values[index]);
		} else {
			spoil(sample, &sums->values[index],
				"the Mali driver gives only vinstr, which lacks some of the chosen counters, so their cells stay empty; use a kernel with kinstr_prfcnt");
		}
	}
	sums->filled = true;
}

size_t gp_mali_packed_size(const struct gp_mali_device *device) {
	size_t core_places = 64 - (size_t)__builtin_clzll(device->core_mask);
	size_t blocks = device->model->dump_layout == 4
		? V4_BLOCKS * (size_t)__builtin_popcountll(device->group_mask)
		: 2 + device->l2_slices + core_places;
	return blocks * GP_MALI_PACKED_VALUES * sizeof(uint32_t);
}

static void add_v4_block(struct gp_mali_sample *sample,
	enum gp_mali_block block, const uint32_t *dump, size_t place) {
	add_packed_block(sample, block, dump, place);
	/* kbase r28p0 leaves out the second group's cores, which do work. */
	bool missing = place >= V4_BLOCKS &&
		dump[place * GP_MALI_PACKED_VALUES + HEADER_MASK] == 0;
	struct gp_mali_sums *sums = &sample->blocks[block];
	for (size_t i = 0; missing && i < sums->wanted_count; i++) {
		spoil(sample, &sums->values[sums->wanted[i]],
			"this Mali driver leaves the second core group out of its dumps, so sums over the cores stay empty; panfrost and kbase up to r21p0 give them");
	}
}

static void add_v4(struct gp_mali_sample *sample,
	const struct gp_mali_device *device, const uint32_t *dump) {
	add_v4_block(sample, GP_MALI_BLOCK_FE, dump, V4_FE);
	add_v4_block(sample, GP_MALI_BLOCK_TILER, dump, V4_TILER);
	size_t place = 0;
	for (uint64_t groups = device->group_mask; groups != 0;
		groups &= groups - 1, place += V4_BLOCKS) {
		uint64_t cores = gp_mali_group_cores(device, groups) >>
			__builtin_ctzll(groups);
		for (size_t core = 0; core < V4_CORES; core++) {
			if (cores >> core & 1) {
				add_v4_block(sample, GP_MALI_BLOCK_CORE, dump,
					place + core);
			}
		}
		if (cores != 0) {
			add_v4_block(sample, GP_MALI_BLOCK_MEM, dump,
				place + V4_MEM);
		}
	}
}

void gp_mali_sample_add_packed(struct gp_mali_sample *sample,
	const struct gp_mali_device *device, const uint32_t *dump) {
	if (device->model->dump_layout == 4) {
		add_v4(sample, device, dump);
		return;
	}
	add_packed_block(sample, GP_MALI_BLOCK_FE, dump, 0);
	add_packed_block(sample, GP_MALI_BLOCK_TILER, dump, 1);
	size_t place = 2;
	for (; place < 2 + device->l2_slices; place++) {
		add_packed_block(sample, GP_MALI_BLOCK_MEM, dump, place);
	}
	/* An absent core keeps its place, with whatever happens to be in it. */
	for (uint64_t left = device->core_mask; left != 0; left &= left - 1) {
		add_packed_block(sample, GP_MALI_BLOCK_CORE, dump,
			place + (size_t)__builtin_ctzll(left));
	}
}

uint64_t gp_mali_sample_get(const struct gp_mali_sample *sample,
	enum gp_mali_block block, uint8_t index) {
	const struct gp_mali_sums *sums = &sample->blocks[block];
	return sums->filled ? sums->values[index] : GP_MALI_UNKNOWN;
}
