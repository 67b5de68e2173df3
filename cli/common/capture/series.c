#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/series.h"
#include "cli/common/memory.h"

/* Up to here a double holds whole numbers, and one load holds their code. */
#define WHOLE_MAX 1e15
#define SCALE_MAX 1e15

/* A value is (offset + code) / scale, and code 0 is NaN. */
struct gp_series_block {
	double scale; /* a power of ten; 0 if `bytes` holds plain doubles */
	int64_t offset;
	uint64_t mask;
	unsigned code_bits;
	unsigned char bytes[];
};

static struct gp_series_block *create_block(size_t size) {
	/* The last code is loaded and stored as a whole word too. */
	return gp_resize(NULL,
		sizeof(struct gp_series_block) + size + sizeof(uint64_t), 1);
}

/* False if some value is not a whole number of 1 / `scale`. */
static bool scale_up(const double *values, double scale, int64_t *wholes) {
	for (size_t i = 0; i < GP_SERIES_BLOCK; i++) {
		double scaled = values[i] * scale;
		if (fabs(scaled) <= WHOLE_MAX) {
			wholes[i] = (int64_t)(scaled + copysign(0.5, scaled));
			if ((double)wholes[i] / scale != values[i]) {
				return false;
			}
		} else if (isnan(scaled)) {
			wholes[i] = INT64_MIN;
		} else {
			return false;
		}
	}
	return true;
}

static struct gp_series_block *pack_wholes(
	const int64_t *wholes, double scale) {
	int64_t least = (int64_t)WHOLE_MAX + 1, most = INT64_MIN;
	for (size_t i = 0; i < GP_SERIES_BLOCK; i++) {
		bool known = wholes[i] != INT64_MIN;
		least = known && wholes[i] < least ? wholes[i] : least;
		most = wholes[i] > most ? wholes[i] : most;
	}
	int64_t offset = least - 1;
	unsigned bits = most < least
		? 0
		: 64 - (unsigned)__builtin_clzll((uint64_t)(most - offset));
	struct gp_series_block *block =
		create_block((size_t)bits * GP_SERIES_BLOCK / 8);
	block->scale = scale;
	block->offset = offset;
	block->code_bits = bits;
	block->mask = (UINT64_C(1) << bits) - 1;

	unsigned char *next = block->bytes;
	uint64_t pending = 0;
	unsigned pending_bits = 0;
	for (size_t i = 0; i < GP_SERIES_BLOCK; i++) {
		uint64_t code = wholes[i] == INT64_MIN
			? 0
			: (uint64_t)(wholes[i] - offset);
		pending |= code << pending_bits;
		pending_bits += bits;
		uint64_t word = htole64(pending);
		memcpy(next, &word, sizeof(word));
		next += pending_bits / 8;
		pending >>= pending_bits & ~7U;
		pending_bits %= 8;
	}
	return block;
}

static struct gp_series_block *pack(const double *values) {
	int64_t wholes[GP_SERIES_BLOCK];
	for (int64_t scale = 1; scale <= (int64_t)SCALE_MAX; scale *= 10) {
		if (scale_up(values, (double)scale, wholes)) {
			return pack_wholes(wholes, (double)scale);
		}
	}
	size_t size = GP_SERIES_BLOCK * sizeof(*values);
	struct gp_series_block *block = create_block(size);
	block->scale = 0;
	memcpy(block->bytes, values, size);
	return block;
}

static size_t packed_blocks(const struct gp_series *series) {
	return series->count > 0 ? (series->count - 1) / GP_SERIES_BLOCK : 0;
}

void gp_series_start_block(struct gp_series *series) {
	if (series->count == 0) {
		series->tail = gp_alloc(GP_SERIES_BLOCK, sizeof(*series->tail));
		return;
	}
	size_t index = packed_blocks(series);
	bool is_full = (index & (index + 1)) == 0;
	if (is_full) {
		series->blocks = gp_resize(series->blocks, 2 * index + 1,
			sizeof(struct gp_series_block *));
	}
	series->blocks[index] = pack(series->tail);
}

void gp_series_finish(struct gp_series *series) {
	for (size_t i = 0; i < packed_blocks(series); i++) {
		free(series->blocks[i]);
	}
	free(series->blocks);
	free(series->tail);
	*series = (struct gp_series){0};
}

static inline double unpack(const struct gp_series_block *block, size_t index) {
	double value;
	if (block->scale == 0) {
		memcpy(&value, block->bytes + index * sizeof(value),
			sizeof(value));
		return value;
	}
	size_t bit = index * block->code_bits;
	uint64_t word;
	memcpy(&word, block->bytes + bit / 8, sizeof(word));
	uint64_t code = le64toh(word) >> bit % 8 & block->mask;
	value = (double)(block->offset + (int64_t)code);
	if (block->scale != 1) {
		value /= block->scale;
	}
	return code == 0 ? NAN : value;
}

void gp_series_read(const struct gp_series *series, size_t first, size_t count,
	double *restrict values) {
	while (count > 0) {
		size_t block = first / GP_SERIES_BLOCK;
		size_t start = first % GP_SERIES_BLOCK;
		size_t part = GP_SERIES_BLOCK - start;
		part = part < count ? part : count;
		if (block < packed_blocks(series)) {
			const struct gp_series_block *packed =
				series->blocks[block];
			for (size_t i = 0; i < part; i++) {
				values[i] = unpack(packed, start + i);
			}
		} else {
			memcpy(values, series->tail + start,
				part * sizeof(*values));
		}
		first += part;
		values += part;
		count -= part;
	}
}

double gp_series_at(const struct gp_series *series, size_t index) {
	size_t block = index / GP_SERIES_BLOCK;
	return block < packed_blocks(series)
		? unpack(series->blocks[block], index % GP_SERIES_BLOCK)
		: series->tail[index % GP_SERIES_BLOCK];
}
