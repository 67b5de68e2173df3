#include <string.h>
#include <sys/mman.h>

#include "shim/record/pool.h"

/* At 60 frames a second of the default columns, some minutes of stuck disk. */
#define POOL_BYTES (16 << 20)
#define ONE_CHANGE (UINT64_C(1) << 32)

bool gp_row_pool_init(struct gp_row_pool *pool, size_t cell_count) {
	size_t align = _Alignof(struct gp_row);
	size_t size =
		sizeof(struct gp_row) + cell_count * sizeof(struct gp_cell);
	pool->cell_count = cell_count;
	pool->row_size = (size + align - 1) / align * align;
	pool->capacity = (uint32_t)(POOL_BYTES / pool->row_size);
	pool->memory = mmap(NULL, POOL_BYTES, PROT_READ | PROT_WRITE,
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (pool->memory == MAP_FAILED) {
		return false;
	}
	madvise(pool->memory, POOL_BYTES, MADV_NOHUGEPAGE);
	return true;
}

static struct gp_row *row_at(const struct gp_row_pool *pool, uint32_t index) {
	return (struct gp_row *)(pool->memory + index * pool->row_size);
}

static uint64_t with_head(uint64_t list, uint32_t head) {
	return (list & ~(ONE_CHANGE - 1)) + ONE_CHANGE + head;
}

struct gp_row *gp_row_pool_take(struct gp_row_pool *pool) {
	uint64_t list = pool->free_list;
	while ((uint32_t)list != 0) {
		struct gp_row *row = row_at(pool, (uint32_t)list - 1);
		if (atomic_compare_exchange_weak(&pool->free_list, &list,
			    with_head(list, row->next_free))) {
			return row;
		}
	}
	uint32_t index = pool->touched;
	while (index < pool->capacity) {
		if (atomic_compare_exchange_weak(
			    &pool->touched, &index, index + 1)) {
			struct gp_row *row = row_at(pool, index);
			row->pool = pool;
			row->index = index;
			row->frame.cells = row->cells;
			return row;
		}
	}
	return NULL;
}

void gp_row_pool_return(struct gp_row_pool *pool, struct gp_row *row) {
	row->frame.number = 0;
	row->frame.slowed = false;
	row->frame.next_pass = NULL;
	row->frame.pass_count = 0;
	memset(row->cells, 0, pool->cell_count * sizeof(row->cells[0]));
	uint64_t list = pool->free_list;
	do {
		atomic_store_explicit(
			&row->next_free, (uint32_t)list, memory_order_relaxed);
	} while (!atomic_compare_exchange_weak(
		&pool->free_list, &list, with_head(list, row->index + 1)));
}
