#ifndef GP_CLI_COMMON_CAPTURE_CAPTURE_H
#define GP_CLI_COMMON_CAPTURE_CAPTURE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "cli/common/capture/series.h"
#include "counters/times.h"

/* Every capture has the columns before it. Only frame_ms has unknown cells. */
#define GP_FIRST_COUNTER (GP_COLUMN_FRAME_MS + 1)

/* Far above any capture's, and small enough to be exact in a double. */
#define GP_BASE_VALUE_MAX 1e15

/* From a frame's first GPU command to its last, idle time included. */
#define GP_GPU_SPAN_COLUMN "gpu_span_ms"

struct gp_capture_column {
	char *name;
	char *unit; /* "" if not known */
	char *description; /* NULL if not known */
	char *why_empty; /* NULL unless the sidecar gives a reason */
	/* A value for each row, NaN where unknown, in one of these two. */
	double *plain; /* for time_s and frame_ms */
	struct gp_series packed;
};

struct gp_capture_surface {
	uint64_t id;
	char *label; /* the application, where a file mixes several */
	size_t first, count; /* its rows */
	bool in_timeline;
};

struct gp_capture_mark {
	double time_s;
	uint64_t surface, frame; /* 0 if no row was logged after it */
	char *label;
};

/* The frame that the game was stuck in. All zero if there is none. */
struct gp_unended_frame {
	uint64_t frame;
	double from_s, duration_s;
};

/* A log of gpuprof, MangoHud or PresentMon. A surface's rows are in order. */
struct gp_capture {
	char *path;
	const char *format; /* "gpuprof", "mangohud" or "presentmon" */
	bool alone; /* no file beside the log belongs to it */
	bool has_times; /* otherwise time_s is the sum of the frame times */
	bool sampled; /* rows are taken at intervals, not one a frame */
	bool unfinished; /* the game did not exit, or has not yet */

	/* By gpuprof, to count passes. They have no frame_ms, unless kept. */
	size_t slowed_frames;
	bool keeps_slowed; /* since nearly all are */

	size_t row_count;
	struct gp_capture_column *columns;
	size_t column_count;
	struct gp_capture_surface *surfaces; /* in order of id */
	size_t surface_count;
	/*
	 * The game's windows that follow one another, as one surface with the
	 * id and label of the busiest.
	 */
	struct gp_capture_surface timeline;
	size_t timeline_surface_count;

	/* From the sidecar; NULL or 0 where not known. */
	unsigned format_version; /* in 1, gpu_ms includes idle time */
	char *program, *api, *gpu, *driver, *start_time;
	char *cpu, *system, *kernel;
	uint64_t ram_bytes, width, height;
	char *counters; /* as they were asked for */
	char *cut_short; /* why it ended early: "reached the size limit" */
	bool sync, overlay, monitors;
	uint64_t pid, dropped_rows;
	struct gp_unended_frame unended;
	char *waiting_rows; /* CSV: frames that the log itself did not get */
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

/* The name of what a column measures: gpu_ms was a span in format 1. */
const char *gp_capture_meaning(const struct gp_capture *capture,
	const struct gp_capture_column *column);

/* The column that measures this, or NULL. */
const struct gp_capture_column *gp_capture_find_meaning(
	const struct gp_capture *capture, const char *meaning);

static inline double *gp_capture_time_s(const struct gp_capture *capture) {
	return capture->columns[GP_COLUMN_TIME_S].plain;
}

static inline double *gp_capture_frame_ms(const struct gp_capture *capture) {
	return capture->columns[GP_COLUMN_FRAME_MS].plain;
}

/* NaN if `column` is NULL. */
double gp_column_at(const struct gp_capture_column *column, size_t row);

void gp_column_read(const struct gp_capture_column *column, size_t first,
	size_t count, double *values);

/* Free it. */
double *gp_column_copy(
	const struct gp_capture_column *column, size_t first, size_t count);

/* Gives a counter new values. */
void gp_column_replace(
	struct gp_capture_column *column, const double *values, size_t count);

/* Part of reading: takes frame_ms from the frames that gpuprof slowed. */
void gp_capture_leave_out_slowed(struct gp_capture *capture);

/* How long the row's frame took, even if it was slowed. NaN if unknown. */
double gp_capture_elapsed_ms(const struct gp_capture *capture, size_t row);

/* These move the columns. */
void gp_capture_add_column(
	struct gp_capture *capture, const char *name, const char *unit);
void gp_capture_remove_column(struct gp_capture *capture, size_t index);

#endif
