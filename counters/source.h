#ifndef GP_COUNTERS_SOURCE_H
#define GP_COUNTERS_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

#include "counters/counter.h"
#include "counters/frame.h"
#include "counters/queue.h"

/*
 * A source is one way to get counters; a process has one of each. A sampler
 * measures one queue's frames for its source. Each is allocated, begins with
 * the base struct below, and keeps no state elsewhere, since a forked child
 * starts afresh by forgetting them. The caller sets their `impl`.
 */

struct gp_catalogue;
struct gp_game_call;
struct gp_gpu;

struct gp_host {
	/*
	 * The game's first queue to swap, which is current during `create` and
	 * `list`. NULL if the command found none. Do not keep it after.
	 */
	const struct gp_queue *queue;
	bool sync; /* GPUPROF_SYNC: the GPU is idle when `swapped` is called */
	bool cuts_counters; /* GPUPROF_PASSES asks for passes */
	/* Found by the catalogue, for all its sources, which it outlives. */
	const struct gp_gpu *gpu;
};

/* What a source found, or why it does not work and what would cure that. */
struct gp_status {
	char text[400];
	/* The hardware is there but shut to us: tell the user unasked. */
	bool curable;
};

void gp_status_set(struct gp_status *status, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* A counter to measure, and the cell of each frame that takes its value. */
struct gp_input {
	const struct gp_counter *counter;
	size_t cell;
};

/* The inputs that one column needs from this source in the same frame. */
struct gp_input_set {
	const char *column;
	size_t *members; /* indices into gp_request.inputs */
	size_t member_count;
};

/* What is wanted of one source. It never changes, and outlives the source. */
struct gp_request {
	struct gp_input *inputs;
	size_t input_count;
	struct gp_input_set *sets;
	size_t set_count;
};

struct gp_source {
	const struct gp_source_impl *impl;
};

/* A sampler for each step that `struct gp_source_impl` has, or NULL. */
struct gp_step_takers {
	struct gp_sampler *begin, *cut, *end, *presenting, *swapped, *collect,
		*game_call, *close;
};

struct gp_sampler {
	const struct gp_source_impl *impl;
	struct gp_step_takers next; /* the caller's, to chain its samplers */
};

/* What it takes to measure each pass of a frame by itself. */
enum gp_cut_cost {
	GP_CUT_TIMES, /* next to nothing, so it may be done unasked */
	GP_CUT_COUNTS,
	GP_CUT_DRAINS, /* the GPU runs empty between passes */
	GP_CUT_WAITS, /* the game waits for each pass */
};

/* Whether a measured counter can have a value for each pass. */
bool gp_can_cut(const struct gp_counter *counter);

/* Sets the frame's cell to the sum of its passes', if they all have one. */
void gp_sum_passes(struct gp_frame *frame, size_t cell);

/*
 * A sampler's functions run with its context current, on one thread at a
 * time. In steady play they neither allocate nor, except under GPUPROF_SYNC
 * or in a cut that GP_CUT_WAITS, wait; `open` and `close` may wait briefly.
 * They leave the game no GL error: one that must risk an error reads it back,
 * as amd/rotation.c does.
 *
 * Each swap calls: end, presenting, the real swap, swapped, collect, begin.
 * After a swap that failed the last three are left out, and the frame is never
 * written.
 */
struct gp_source_impl {
	const char *name;

	/* Its counters mean the same on whatever GPU a later context has. */
	bool any_gpu;

	/* Performance monitors slow the GPU, so the capture tells of them. */
	bool runs_monitors;

	/* NULL if it cannot work here. Fills `status`; prints nothing. */
	struct gp_source *(*create)(
		const struct gp_host *host, struct gp_status *status);

	/*
	 * Adds at least the counters that `wanted` (a name, glob or preset)
	 * selects; one added twice is ignored. Returns true once it has added
	 * all that it has, and is then not asked again.
	 */
	bool (*list)(struct gp_source *source, struct gp_catalogue *catalogue,
		const char *wanted);

	/*
	 * Optional. Whether `name` is this source's on some machine, so that a
	 * user who asks for it here is told the status, not of a misspelling.
	 */
	bool (*knows)(const char *name);

	/*
	 * Called at each context's first swap, before the real swap, if the
	 * request is not empty. Contexts may open on several threads, one at a
	 * time. NULL leaves this context's cells empty. `queue` lasts as long
	 * as the sampler. A source that needs GL gets it with gp_gl_from_queue.
	 */
	struct gp_sampler *(*open)(struct gp_source *source,
		const struct gp_request *request, struct gp_queue *queue);

	/* Optional. Starts measuring the frame that has just started. */
	void (*begin)(struct gp_sampler *sampler, int64_t started_ns);

	/*
	 * Optional. Between `begin` and `end`: the work from here to the next
	 * cut is that of `pass`. The sampler sets the cells of each pass as
	 * well as the frame's. To hold a frame is to hold its passes.
	 */
	void (*cut)(struct gp_sampler *sampler, struct gp_frame *pass);
	enum gp_cut_cost cut_cost;
	/* Optional. Without it, all of the source's counters can be cut. */
	bool (*can_cut)(const struct gp_counter *counter);

	/*
	 * Optional. Stops measuring. A NULL frame throws the measurement away.
	 * Also called with no `begin` before it, as at a context's first swap.
	 */
	void (*end)(struct gp_sampler *sampler, struct gp_frame *frame);

	/* Optional. After an `end` with `frame`, and after our overlay. */
	void (*presenting)(struct gp_sampler *sampler, struct gp_frame *frame);

	/* Optional. The swap has returned; only after an `end` with `frame`. */
	void (*swapped)(struct gp_sampler *sampler, struct gp_frame *frame);

	/*
	 * Optional. Fills the frames whose results have come, and returns
	 * whether it still holds any. A context's end repeats it for a second.
	 */
	bool (*collect)(struct gp_sampler *sampler);

	/* Optional. Lets the sampler step aside for the game. */
	void (*game_call)(
		struct gp_sampler *sampler, struct gp_game_call *call);

	/*
	 * Releases its frames and frees it. Makes no GL call: the context is
	 * about to go, with its objects, and may not be current.
	 */
	void (*close)(struct gp_sampler *sampler);

	/* Optional. Before the source is freed, which the shim never does. */
	void (*finish)(struct gp_source *source);
};

#endif
