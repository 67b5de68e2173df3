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

/* Adding it rounds such a number, in a way that compilers can vectorise. */
#define ROUNDER 0x1.8p52

/* A scale is tried on this many values at a time. */
#define CHUNK 32

/* A value is (offset + code) / scale, and code 0 is NaN. */
struct gp_series_block {
	double scale; /* a power of ten; 0 if `bytes` holds plain doubles */
	int64_t offset;
	uint64_t mask;
	unsigned code_bits; /* of plain doubles 64, or 0 if all are alike */
	unsigned char bytes[];
};

static struct gp_series_block *create_block(unsigned code_bits) {
	/* The last code is loaded and stored as a whole word too. */
	struct gp_series_block *block = gp_resize(NULL,
		sizeof(*block) + (size_t)code_bits * GP_SERIES_BLOCK / 8 +
			sizeof(uint64_t),
		1);
	*block = (struct gp_series_block){.code_bits = code_bits};
	return block;
}

static bool are_same(const double *a, const double *b, size_t count) {
	return memcmp((const char *)a, (const char *)b, count * sizeof(*a)) ==
		0;
}

/* False if some value of the chunk is not a whole number of 1 / `scale`. */
static bool scale_up(
	double *restrict values, double scale, double *restrict wholes) {
	double back[CHUNK];
	for (size_t i = 0; i < CHUNK; i++) {
		values[i] += 0; /* -0 has no code of its own */
		double shifted = values[i] * scale + ROUNDER;
		wholes[i] = shifted - ROUNDER;
		back[i] = wholes[i] / scale;
	}
	return are_same(back, values, CHUNK);
}

/* The least that makes all values whole, or 0 if there is none. */
static double find_scale(double *values, double *wholes) {
	double scale = 1;
	/* After a failure, it goes round again from the chunk that failed. */
	for (size_t at = 0, done = 0; done < GP_SERIES_BLOCK;) {
		if (scale_up(values + at, scale, wholes + at)) {
			at = (at + CHUNK) % GP_SERIES_BLOCK;
			done += CHUNK;
		} else if (scale < SCALE_MAX) {
			scale *= 10;
			done = 0;
		} else {
			return 0;
		}
	}
	return scale;
}

/* NULL if they are too large. Comparisons pass over NaN. */
static struct gp_series_block *pack_wholes(const double *wholes, double scale) {
	double least = INFINITY, most = -INFINITY;
	for (size_t i = 0; i < GP_SERIES_BLOCK; i++) {
		least = least > wholes[i] ? wholes[i] : least;
		most = most < wholes[i] ? wholes[i] : most;
	}
	if (fabs(least) > WHOLE_MAX || fabs(most) > WHOLE_MAX) {
		return NULL;
	}
	double offset = least - 1;
	unsigned bits =
		64 - (unsigned)__builtin_clzll((uint64_t)(most - offset));
	struct gp_series_block *block = create_block(bits);
	block->scale = scale;
	block->offset = (int64_t)offset;
	block->mask = (UINT64_C(1) << bits) - 1;

	unsigned char *next = block->bytes;
	uint64_t pending = 0;
	unsigned pending_bits = 0;
	for (size_t i = 0; i < GP_SERIES_BLOCK; i++) {
		double whole = wholes[i] > offset ? wholes[i] : offset;
		uint64_t code = (uint64_t)(int64_t)(whole - offset);
		pending |= code << pending_bits;
		pending_bits += bits;
		if (pending_bits >= 64) {
			uint64_t word = htole64(pending);
			next = mempcpy(next, &word, sizeof(word));
			pending_bits -= 64;
			pending = code >> (bits - pending_bits);
		}
	}
	memset(next, 0, sizeof(uint64_t));
	return block;
}

static struct gp_series_block *pack(double *values) {
	bool alike = are_same(values, values + 1, GP_SERIES_BLOCK - 1);
	double wholes[GP_SERIES_BLOCK];
	double scale = alike ? 0 : find_scale(values, wholes);
	struct gp_series_block *block =
		scale > 0 ? pack_wholes(wholes, scale) : NULL;
	if (!block) {
		block = create_block(alike ? 0 : 64);
		memcpy(block->bytes, values,
			(alike ? 1 : GP_SERIES_BLOCK) * sizeof(*values));
	}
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
	GP_PUSH(series->blocks, index, pack(series->tail));
}

void gp_series_finish(struct gp_series *series) {
	for (size_t i = 0; i < packed_blocks(series); i++) {
		free(series->blocks[i]);
	}
	free(series->blocks);
	free(series->tail);
	*series = (struct gp_series){0};
}

static inline double plain_at(
	const struct gp_series_block *block, size_t index) {
	double value;
	memcpy(&value, block->bytes + index * block->code_bits / 8,
		sizeof(value));
	return value;
}

static inline double whole_at(
	const struct gp_series_block *block, size_t index) {
	size_t bit = index * block->code_bits;
	uint64_t word;
	memcpy(&word, block->bytes + bit / 8, sizeof(word));
	uint64_t code = le64toh(word) >> bit % 8 & block->mask;
	return code == 0 ? NAN : (double)(block->offset + (int64_t)code);
}

static inline void unpack(const struct gp_series_block *block, size_t first,
	size_t count, double *restrict values) {
	if (block->scale == 0) {
		for (size_t i = 0; i < count; i++) {
			values[i] = plain_at(block, first + i);
		}
		return;
	}
	for (size_t i = 0; i < count; i++) {
		values[i] = whole_at(block, first + i);
	}
	/* Division is slow, and takes as long for a pair as for one. */
	double scale = block->scale;
	for (size_t i = 1; scale != 1 && i < count; i += 2) {
		values[i - 1] /= scale;
		values[i] /= scale;
	}
	if (count % 2 == 1) {
		values[count - 1] /= scale;
	}
}

void gp_series_read(const struct gp_series *series, size_t first, size_t count,
	double *restrict values) {
	while (count > 0) {
		size_t block = first / GP_SERIES_BLOCK;
		size_t start = first % GP_SERIES_BLOCK;
		size_t part = GP_SERIES_BLOCK - start;
		part = part < count ? part : count;
		if (block < packed_blocks(series)) {
			unpack(series->blocks[block], start, part, values);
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
	double value = series->tail[index % GP_SERIES_BLOCK];
	if (block < packed_blocks(series)) {
		unpack(series->blocks[block], index % GP_SERIES_BLOCK, 1,
			&value);
	}
	return value;
}
