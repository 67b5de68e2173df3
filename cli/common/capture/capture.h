#ifndef GP_CLI_COMMON_CAPTURE_CAPTURE_H
#define GP_CLI_COMMON_CAPTURE_CAPTURE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Every capture starts with these columns. Only frame_ms has unknown cells. */
enum gp_base_column {
	GP_COLUMN_FRAME,
	GP_COLUMN_SURFACE,
	GP_COLUMN_TIME_S,
	GP_COLUMN_FRAME_MS,
	GP_FIRST_COUNTER,
};

struct gp_capture_column {
	char *name;
	char *unit; /* "" if not known */
	char *description; /* NULL if not known */
	char *why_empty; /* NULL unless the sidecar gives a reason */
	double *values; /* one for each row; NaN where unknown */
};

struct gp_capture_surface {
	uint64_t id;
	char *label; /* the application, where a file mixes several */
	size_t first, count; /* its rows */
};

struct gp_capture_mark {
	double time_s;
	uint64_t surface, frame; /* 0 if no row was logged after it */
	char *label;
};

/* A log of gpuprof, MangoHud or PresentMon, ordered by surface and frame. */
struct gp_capture {
	char *path;
	const char *format; /* "gpuprof", "mangohud" or "presentmon" */
	bool sampled; /* rows are taken at intervals, not one a frame */
	bool swap_ms_was_moved; /* one row on from where the file has it */

	size_t row_count;
	struct gp_capture_column *columns;
	size_t column_count;
	struct gp_capture_surface *surfaces;
	size_t surface_count;

	/* From the sidecar; NULL or 0 where not known. */
	unsigned format_version; /* in 1, gpu_ms includes idle time */
	char *program, *api, *gpu, *driver, *start_time;
	char *counters; /* as they were asked for */
	char *cut_short; /* why it ended early: "reached the size limit" */
	bool sync, overlay;
	uint64_t pid, dropped_rows;
	uint64_t realtime_ns, monotonic_ns, boottime_ns; /* at time_s = 0 */
	struct gp_capture_mark *marks;
	size_t mark_count;
};

/*
 * Reads a log and its sidecar; "-" is standard input. NULL after a message
 * that names the cause.
 */
struct gp_capture *gp_capture_open(const char *path);

/* The same for the log alone. `path` is for messages. */
struct gp_capture *gp_capture_read(FILE *file, const char *path);

void gp_capture_destroy(struct gp_capture *capture);

/* In any letter case. NULL if there is none. */
struct gp_capture_column *gp_capture_find(
	const struct gp_capture *capture, const char *name);

/* These move the columns. */
void gp_capture_add_column(
	struct gp_capture *capture, const char *name, const char *unit);
void gp_capture_remove_column(struct gp_capture *capture, size_t index);

#endif
