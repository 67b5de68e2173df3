/*
 * What the counters count. A value is
 *
 *	level << 15 | block type << 12 | instance << 7 | index
 *
 * so no two are alike and a stray one tells where it was read. The level only
 * makes totals larger than their parts.
 */
#include "tests/mali/sim/sim.h"

struct level {
	uint8_t first_arch, last_arch;
	uint8_t type, index;
	uint16_t level;
};

/* Counters that are not listed get level 4. */
static const struct level levels[] = {
	{5, 9, BLK_FE, 6, 300}, /* GPU_ACTIVE */
	{5, 9, BLK_FE, 10, 240}, /* JS0_ACTIVE */
	{5, 9, BLK_FE, 18, 90}, /* JS1_ACTIVE */
	{10, 14, BLK_FE, 4, 300}, /* GPU_ACTIVE */
	{10, 14, BLK_FE, 6, 280}, /* GPU_ITER_ACTIVE */
	{10, 12, BLK_FE, 16, 90}, /* ITER_TILER_ACTIVE */
	{10, 12, BLK_FE, 24, 40}, /* ITER_COMP_ACTIVE */
	{10, 12, BLK_FE, 32, 240}, /* ITER_FRAG_ACTIVE */
	{13, 14, BLK_FE, 32, 40}, /* ITER_COMP_ACTIVE */
	{13, 14, BLK_FE, 48, 240}, /* ITER_FRAG_ACTIVE */
	{13, 14, BLK_FE, 64, 90}, /* ITER_TILER_ACTIVE */

	{5, 5, BLK_MEM, 33, 100}, /* L2_READ_LOOKUP */
	{5, 5, BLK_MEM, 39, 70}, /* L2_WRITE_LOOKUP */
	{6, 14, BLK_MEM, 26, 100}, /* L2_READ_LOOKUP */
	{6, 14, BLK_MEM, 27, 70}, /* L2_WRITE_LOOKUP */
	{6, 14, BLK_MEM, 29, 32}, /* L2_EXT_READ */
	{6, 14, BLK_MEM, 32, 60}, /* L2_EXT_READ_BEATS */
	{6, 14, BLK_MEM, 42, 26}, /* L2_EXT_WRITE */
	{6, 14, BLK_MEM, 47, 45}, /* L2_EXT_WRITE_BEATS */

	{5, 14, BLK_CORE, 4, 210}, /* FRAG_ACTIVE */
	{5, 14, BLK_CORE, 26, 230}, /* TRIPIPE_ACTIVE, EXEC_CORE_ACTIVE */
	{5, 5, BLK_CORE, 12, 120}, /* FRAG_THREADS */
	{5, 5, BLK_CORE, 14, 50}, /* FRAG_QUADS_RAST */
	{5, 5, BLK_CORE, 20, 12}, /* FRAG_NUM_TILES */
	{6, 14, BLK_CORE, 9, 28}, /* FRAG_WARPS */
	{6, 14, BLK_CORE, 11, 170}, /* FRAG_QUADS_RAST */
	{6, 14, BLK_CORE, 18, 12}, /* FRAG_PTILES */
	{6, 7, BLK_CORE, 28, 110}, /* EXEC_INSTR_COUNT */
	{6, 7, BLK_CORE, 35, 40}, /* TEX_INSTR, TEX_MSGI_NUM_QUADS */
	{7, 7, BLK_CORE, 36, 50}, /* TEX_DFCH_NUM_PASSES */
	{7, 7, BLK_CORE, 40, 16}, /* TEX_TFCH_NUM_LINES_FETCHED */
	{9, 14, BLK_CORE, 27, 110}, /* EXEC_INSTR_FMA */
	{9, 14, BLK_CORE, 28, 30}, /* EXEC_INSTR_CVT */
	{9, 14, BLK_CORE, 39, 50}, /* TEX_FILT_NUM_OPERATIONS */
	{9, 14, BLK_CORE, 53, 260}, /* SHADER_CORE_ACTIVE */
	{12, 14, BLK_CORE, 42, 16}, /* TEX_MSGO_NUM_MSG */
	{13, 14, BLK_CORE, 97, 30}, /* FRAG_PRIMITIVES_OUT */
	{13, 14, BLK_CORE, 102, 40}, /* FRAG_QUADS_HSR_BUF_TEST */
};

/* The instances of a block type that exist, as a mask. */
uint32_t block_instances(enum block type) {
	switch (type) {
	case BLK_FE:
	case BLK_TILER:
		return 1;
	case BLK_MEM:
		return (1U << gpu()->l2_slices *
				       __builtin_popcount(l2_present())) -
			1;
	case BLK_CORE:
		return gpu()->core_mask;
	case BLK_FW:
		return gpu()->arch >= 12 ? 1 : 0;
	case BLK_CSG:
		return gpu()->arch >= 12 ? 0xff : 0;
	default:
		return 0;
	}
}

uint32_t block_values(void) {
	return gpu()->arch >= 11 ? 128 : 64;
}

uint64_t counter_value(enum block type, uint32_t instance, uint32_t index) {
	uint32_t tag = type << 12 | instance << 7 | index;
	uint32_t level = 4;
	int arch = gpu()->arch;

	for (const struct level *l = levels; l < levels + GP_LENGTH(levels);
		l++) {
		if (l->type == type && l->index == index &&
			arch >= l->first_arch && arch <= l->last_arch) {
			level = l->level;
		}
	}
	/* Scatter a little, so that summing the wrong cores is unlikely to
	 * cancel out. */
	level += tag * 2654435761U >> 30;
	return (level << 15 | tag) * config()->scale * work_taken();
}

/* Domain 0 is the top-level clock, 1 the shader cores'. */
uint64_t clock_cycles(uint32_t domain) {
	return domain < gpu()->clocks
		? (12000000 - domain * 1000000) * config()->scale
		: 0;
}

/* A bit for each core group, at its first core. These are not the slices. */
uint32_t l2_present(void) {
	return gpu()->v4_groups ?: 1;
}

uint32_t l2_features(void) {
	return gpu()->bus_log2_bits << 24 | L2_LOG2_SIZE << 16 | 3 << 8 |
		L2_LOG2_LINE;
}

uint32_t mem_features(void) {
	return (gpu()->l2_slices - 1) << 8 | 1;
}
