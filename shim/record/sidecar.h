#ifndef GP_SHIM_RECORD_SIDECAR_H
#define GP_SHIM_RECORD_SIDECAR_H

#include "counters/empty.h"
#include "counters/plan.h"
#include "shim/record/file.h"
#include "shim/record/unended.h"

/* What a log was made on. Each is NULL if no context was current. */
struct gp_log_origin {
	const char *api;
	char *gpu;
	char *vendor;
	char *driver;
	/* Of the largest window that was measured; 0 until one is. */
	_Atomic uint32_t width, height;
};

static inline void gp_log_origin_note_window(
	struct gp_log_origin *origin, uint32_t width, uint32_t height) {
	if ((uint64_t)width * height >
		(uint64_t)origin->width * origin->height) {
		origin->width = width;
		origin->height = height;
	}
}

struct gp_mark {
	int64_t ns;
	char *label;
	/* Of the first frame to end after it; 0 until there is one. */
	uint32_t surface;
	uint64_t frame;
	int64_t offset; /* in the file, once it is written */
};

struct gp_sidecar {
	const struct gp_plan *plan;
	const struct gp_log_origin *origin;
	const struct gp_settings *settings;
	struct gp_mark *marks;
	size_t mark_count;
	size_t current_marks; /* the first ones, which the file has right */
	uint64_t dropped_rows;
	char cut_short[128]; /* what ended the log early, if anything did */
	bool finished; /* the game has exited */
	struct gp_unended unended;
	char *waiting_rows; /* as CSV, with a header */
	size_t waiting_length;
	size_t *empty_columns;
	size_t empty_column_count;

	struct gp_log_file file;
	size_t written_marks;
	int64_t marks_end;
	uint32_t ending_hash;
};

/*
 * Brings the JSON file beside the log up to date. All that changes stands at
 * its end, so only that is written again, however many marks come before it.
 */
void gp_sidecar_update(
	struct gp_sidecar *sidecar, const struct gp_log_file *log);

#endif
