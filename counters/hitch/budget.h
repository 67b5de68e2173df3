#ifndef GP_COUNTERS_HITCH_BUDGET_H
#define GP_COUNTERS_HITCH_BUDGET_H

#include <stdbool.h>

#include "counters/hitch/facts.h"

/*
 * Where the render thread's time went in one frame, and what follows from
 * that. docs/hitches.md states the rule in words.
 */

enum gp_part {
	GP_PART_GAME,
	GP_PART_DRAW,
	GP_PART_SHADER,
	GP_PART_UPLOAD,
	GP_PART_SYNC, /* the game asked to wait for the GPU */
	GP_PART_GPU, /* the driver made it wait for the GPU */
	GP_PART_DISPLAY,
	GP_PART_SLEEP,
	GP_PART_CORE,
	GP_PART_UNKNOWN, /* the log has no column for it */
	GP_PART_COUNT,
};

/* One word, such as "game". */
const char *gp_part_name(enum gp_part part);

/* What may follow "12 ms", such as "in the game's code". */
const char *gp_part_words(enum gp_part part);

/* What kept a frame from being shorter. For a stretch, count the frames. */
enum gp_limit {
	GP_LIMIT_UNKNOWN,
	GP_LIMIT_CPU, /* the game's own code */
	GP_LIMIT_GPU,
	GP_LIMIT_PRESENT,
	GP_LIMIT_DRIVER,
	GP_LIMIT_CAP, /* GP_PART_SLEEP is its headroom */
	GP_LIMIT_COUNT,
};

/* "unknown", "cpu", "gpu", "present", "driver" or "cap". */
const char *gp_limit_name(enum gp_limit limit);

/* Why a limit is unknown. */
enum gp_doubt {
	GP_DOUBT_NONE,
	GP_DOUBT_NO_CPU_TIME,
	GP_DOUBT_NO_GPU_TIME,
	GP_DOUBT_BLOCKED,
	GP_DOUBT_CROWDED,
	GP_DOUBT_COUNT,
};

/* Two sentences: the reason, and what to try. */
const char *gp_doubt_text(enum gp_doubt doubt);

struct gp_budget {
	double ms[GP_PART_COUNT]; /* they add up to frame_ms; 0 without one */
	enum gp_limit limit;
	enum gp_doubt doubt;
	/* The frame whose work GP_PART_GPU waited for, if an earlier one. */
	uint64_t gpu_frame;
};

/* What one surface's earlier frames were like. All zero is a fresh one. */
struct gp_history {
	/* Low values among recent frames, which a spike hardly moves. */
	struct {
		double game_ms, draw_ms, threads_ms, wait_ms, shader_ms;
		double draws, vertices, upload_bytes;
	} usual;
	/* Sums in which older frames fade. */
	double busy_ms, busy_frame_ms;
	double running_ms, core_wait_ms;
	/* What the GPU had left to do, by its work and by its latency. */
	double backlog_ms, due_ms;
	uint64_t gpu_frame;
	bool compile_pending;
	double frame_ms, sleep_ms, wake_period_ms; /* of the last frame */
	double uneven_share; /* of recent frames, unlike the one before */
	double sleepless_share; /* of recent frames, with no sleep to spare */
	double pace_ms; /* the mean of recent frames, without hitches */
};

/* Call it for each of a surface's frames, in order. */
void gp_frame_budget(struct gp_history *history, const struct gp_facts *facts,
	struct gp_budget *budget);

#endif
