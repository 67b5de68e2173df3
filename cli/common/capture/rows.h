#ifndef GP_CLI_COMMON_CAPTURE_ROWS_H
#define GP_CLI_COMMON_CAPTURE_ROWS_H

#include "cli/common/capture/capture.h"

/*
 * A moving window on a log as the shim writes it, for a log that is still
 * growing or too long to hold. All zero has no header yet.
 */
struct gp_rows {
	struct gp_capture *capture; /* has the columns */
	double *cells; /* row by row, the oldest first */
	size_t count, capacity;
};

bool gp_is_shim_header(const char *line);

/* False, after a message, if that is no header. `path` is for messages. */
bool gp_rows_init(struct gp_rows *rows, const char *header, const char *path);
void gp_rows_finish(struct gp_rows *rows);

/* Reads the first `count` cells of a line. False if it is no row. */
bool gp_row_parse(const char *line, double *cells, size_t count);

/* A line that is no row of this log gets a message, and is left out. */
void gp_rows_add(struct gp_rows *rows, const char *line);

static inline double *gp_rows_at(const struct gp_rows *rows, size_t row) {
	return rows->cells + row * rows->capture->column_count;
}

void gp_rows_forget_oldest(struct gp_rows *rows, size_t count);

/* Makes these the capture's rows, as they are, with no surfaces listed. */
void gp_rows_fill_capture(struct gp_rows *rows);

#endif
