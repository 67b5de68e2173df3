#ifndef GP_SHIM_RECORD_POOL_H
#define GP_SHIM_RECORD_POOL_H

#include <stdbool.h>

#include "counters/frame.h"

/* A frame or a pass, on its way from a render thread to the writer. */
struct gp_row {
	struct gp_frame frame;
	struct gp_pass pass; /* unused in a frame's */
	struct gp_row_pool *pool;
	struct gp_row *next;
	uint32_t index;
	_Atomic uint32_t next_free; /* an index + 1 */
	struct gp_cell cells[];
};

/*
 * A fixed number of rows, taken and returned with no lock or allocation. The
 * latest returned go out first, so only those of the longest backlog ever take
 * up memory.
 */
struct gp_row_pool {
	char *memory;
	size_t cell_count;
	size_t row_size;
	uint32_t capacity;
	_Atomic uint32_t touched;
	/* The first free index + 1, below a count of changes against ABA. */
	_Atomic uint64_t free_list;
};

bool gp_row_pool_init(struct gp_row_pool *pool, size_t cell_count);

/* A row with empty cells and no number. NULL if all are out. */
struct gp_row *gp_row_pool_take(struct gp_row_pool *pool);
void gp_row_pool_return(struct gp_row_pool *pool, struct gp_row *row);

#endif
