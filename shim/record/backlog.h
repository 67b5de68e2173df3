#ifndef GP_SHIM_RECORD_BACKLOG_H
#define GP_SHIM_RECORD_BACKLOG_H

#include <stddef.h>
#include <stdint.h>

#include "counters/util/capture_file.h"

/* One frame's finished lines: the log's, and then each further table's. */
struct gp_frame_lines {
	int64_t ns;
	uint64_t number;
	uint32_t surface;
	uint32_t lengths[GP_FILE_KINDS];
};

struct gp_kept_frame {
	struct gp_kept_frame *next;
	size_t size;
	struct gp_frame_lines lines;
	char text[];
};

/* The frames of the last seconds, which wait for a start. All zero is empty. */
struct gp_backlog {
	struct gp_kept_frame *oldest, *newest;
	size_t bytes;
	bool overflowed;
};

/*
 * Makes room for the frame's text, which the caller fills in, and lets go of
 * those that ended more than `keep_ns` before it. NULL if memory ran out.
 */
char *gp_backlog_add(struct gp_backlog *backlog,
	const struct gp_frame_lines *lines, int64_t keep_ns);

void gp_backlog_drop_oldest(struct gp_backlog *backlog);

#endif
