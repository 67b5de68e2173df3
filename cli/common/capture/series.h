#ifndef GP_CLI_COMMON_CAPTURE_SERIES_H
#define GP_CLI_COMMON_CAPTURE_SERIES_H

#include <stddef.h>

/*
 * A list of numbers that takes only the bits they need, and gives each back
 * exactly. A log's cells have few digits and differ little from their
 * neighbours, so most take a byte or two. All zero is an empty one.
 */
struct gp_series {
	size_t count;
	struct gp_series_block **blocks;
	double *tail; /* the values after the last whole block */
};

#define GP_SERIES_BLOCK 1024

void gp_series_finish(struct gp_series *series);

/* For gp_series_append. */
void gp_series_start_block(struct gp_series *series);

static inline void gp_series_append(struct gp_series *series, double value) {
	size_t count = series->count;
	if (count % GP_SERIES_BLOCK == 0) {
		gp_series_start_block(series);
	}
	series->tail[count % GP_SERIES_BLOCK] = value;
	series->count = count + 1;
}

double gp_series_at(const struct gp_series *series, size_t index);

/* Several times quicker than one by one. */
void gp_series_read(const struct gp_series *series, size_t first, size_t count,
	double *values);

#endif
