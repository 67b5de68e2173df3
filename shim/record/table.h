#ifndef GP_SHIM_RECORD_TABLE_H
#define GP_SHIM_RECORD_TABLE_H

#include "counters/frame.h"
#include "shim/record/file.h"

/*
 * One of a capture's further tables, whose rows belong to frames. The logger
 * asks for the rows of each frame that it logs or keeps, so a table is held,
 * started, limited and moved with its log. A log that is a pipe has none.
 */
struct gp_table {
	enum gp_file_kind kind;
	const char *header; /* with its newline */
	size_t max_length; /* of a row, in bytes */
	bool serves_later_frames; /* so its rows are never only kept */
	/* Of what the frame's rows are made from; NULL for its passes. */
	const size_t *source_count;

	/*
	 * On the writer thread, for `index` 0, 1, 2... until it returns NULL.
	 * Writes that row of the frame with its newline, and returns its end.
	 */
	char *(*put_row)(struct gp_table *table, const struct gp_frame *frame,
		size_t index, char *out);
};

/* A table's file, and the lines that wait to go into it. */
struct gp_table_file {
	struct gp_table *table;
	bool is_open;
	struct gp_log_file file;
	char *lines;
	size_t length, capacity;
};

void gp_table_file_open(struct gp_table_file *file, const char *log);

/* These add to `lines`, and return how much. Lowering `length` undoes that. */
size_t gp_table_file_add(
	struct gp_table_file *file, const struct gp_frame *frame);
size_t gp_table_file_add_text(
	struct gp_table_file *file, const char *text, size_t length);

/* If the lines cannot be written, it says so, and this table ends. */
void gp_table_file_write(struct gp_table_file *file);

#endif
