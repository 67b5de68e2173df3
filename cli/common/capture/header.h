#ifndef GP_CLI_COMMON_CAPTURE_HEADER_H
#define GP_CLI_COMMON_CAPTURE_HEADER_H

#include "cli/common/capture/format.h"

#define GP_HEADER_LINES_MAX 100

/* What to do with one cell of each row. */
struct gp_field {
	bool wanted;
	size_t column; /* in the capture */
	const struct gp_column_rule *rule; /* NULL if there is none for it */
};

struct gp_header {
	const struct gp_log_format *format;
	char separator;
	size_t field_count;
	struct gp_field fields[GP_CSV_COLUMNS_MAX];
	/* The cells under the format's surface_headings. */
	size_t surface_cells[3];
	size_t surface_cell_count;
};

/* Reads up to the header, and gives `capture` its columns. */
bool gp_header_read(struct gp_header *header, struct gp_csv *csv,
	struct gp_capture *capture);

/* Whether a column of the capture comes from one headed so. */
bool gp_header_uses(const struct gp_header *header, const char *heading);

#endif
