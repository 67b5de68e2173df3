#ifndef GP_MALI_TABLE_H
#define GP_MALI_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The tables of mali/data/, as data/compile.awk turns them into C. */

/* Numbered as kinstr_prfcnt does, and in the order of a vinstr dump. */
enum gp_mali_block {
	GP_MALI_BLOCK_FE,
	GP_MALI_BLOCK_TILER,
	GP_MALI_BLOCK_MEM,
	GP_MALI_BLOCK_CORE,
	GP_MALI_BLOCK_COUNT,
};

struct gp_mali_model {
	uint16_t product_id;
	char name[32];
	char architecture[16];
	uint32_t layout; /* one bit, which selects definitions */
	uint8_t block_values;
	uint8_t tile_size; /* pixels along one side */
	uint8_t dump_layout; /* 4 or 5: the order of the blocks in a dump */
};

/* What a name means on some GPUs. Texts are offsets into gp_mali_texts. */
struct gp_mali_definition {
	uint32_t layouts;
	uint32_t name, unit, description;
	uint32_t hardware_name, formula; /* one of the two is empty */
	uint8_t block, index, scale;
	uint8_t presets;
	bool fractional;
	bool constant;
};

extern const char gp_mali_texts[];
extern const struct gp_mali_model gp_mali_models[];
extern const size_t gp_mali_model_count;
extern const struct gp_mali_definition gp_mali_definitions[];
extern const size_t gp_mali_definition_count;

#endif
