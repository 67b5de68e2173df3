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
	bool has_machine_cells; /* after the fields */
	size_t system_cell, cpu_cell, gpu_cell; /* among those */
	struct gp_field fields[GP_CSV_COLUMNS_MAX];
	/* The cells under the format's surface_headings. */
	size_t surface_cells[3];
	size_t surface_cell_count;
};

/* Reads up to the header, and gives `capture` its columns. */
bool gp_header_read(struct gp_header *header, struct gp_csv *csv,
	struct gp_capture *capture);

/* The heading of the rule that fills this column; NULL if none does. */
const char *gp_header_heading(const struct gp_header *header, size_t column);

/* Takes what OCAT says of the machine from the row that was last split. */
void gp_header_read_machine(const struct gp_header *header,
	const struct gp_csv *csv, struct gp_capture *capture);

#endif
