#include <stdlib.h>

#include "counters/empty.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "mali/counters.h"
#include "mali/worker.h"

/* Shorter than the wait at a context's end, so that the user is told. */
#define STUCK_NS (700 * GP_NS_PER_MS)

/* With no swap for this long, as after logging stops, counters go off. */
#define IDLE_NS (30 * GP_NS_PER_S)

/* Between starts that lead to no dump. It doubles from the one to the other. */
#define FIRST_DELAY_NS (100 * GP_NS_PER_MS)
#define LAST_DELAY_NS (10 * GP_NS_PER_S)

/* The overlap of a cut that was never made, or made a whole frame late. */
#define NO_CUT INT64_MAX

/* A row is kept if each of its cuts is off by at most this part of it. */
#define OVERLAP_DIVISOR 4

/* One stall of this thread makes a whole backlog late, and is only a hiccup. */
#define LATE_ROWS_TO_TELL (2 * GP_MALI_BACKLOG_LENGTH)

static void note_silence(struct gp_mali_worker *worker) {
	worker->silent = true;
	gp_explain_empty(worker->source,
		"the Mali driver does not answer counter dumps, so Mali cells "
		"stay empty until it does; see dmesg for a GPU fault or reset");
}

bool gp_mali_worker_is_stuck(struct gp_mali_worker *worker) {
	if (!worker->silent && gp_worker_is_stuck(&worker->base, STUCK_NS)) {
		note_silence(worker);
	}
	return worker->silent;
}

static void switch_on(struct gp_mali_worker *worker) {
	if (worker->reader.interface || gp_now_ns() < worker->next_start_ns) {
		return;
	}
	worker->next_start_ns = gp_now_ns() + worker->start_delay_ns;
	int64_t delay = 2 * worker->start_delay_ns + FIRST_DELAY_NS;
	worker->start_delay_ns = delay < LAST_DELAY_NS ? delay : LAST_DELAY_NS;

	struct gp_status why;
	worker->last_cut.overlap_ns = NO_CUT;
	worker->base.in_call_since_ns = gp_now_ns();
	bool started = gp_mali_reader_start(
		&worker->reader, &worker->device, &worker->sample, &why);
	worker->base.in_call_since_ns = 0;
	if (!started) {
		gp_explain_empty(worker->source,
			"cannot switch the Mali counters on, so their cells stay "
			"empty until that works: %s",
			why.text);
	}
}

static enum gp_mali_outcome dump(struct gp_mali_worker *worker) {
	worker->base.in_call_since_ns = gp_now_ns();
	enum gp_mali_outcome outcome =
		gp_mali_reader_dump(&worker->reader, &worker->sample);
	worker->base.in_call_since_ns = 0;

	if (outcome == GP_MALI_SILENT || worker->silent ||
		outcome == GP_MALI_FAILED) {
		worker->driver_failed = true;
	}
	if (outcome == GP_MALI_SILENT) {
		note_silence(worker);
		/* A GPU reset undoes what a start sets up. */
		gp_mali_reader_stop(&worker->reader);
	} else if (outcome == GP_MALI_FAILED) {
		gp_explain_empty(worker->source,
			"a dump of the Mali counters failed, so that frame's Mali "
			"cells are empty; see dmesg for a GPU fault or reset");
	} else if (outcome == GP_MALI_CLOSED) {
		gp_mali_reader_stop(&worker->reader);
		switch_on(worker);
	} else {
		worker->silent = false;
		worker->next_start_ns = worker->start_delay_ns = 0;
	}
	return outcome;
}

/* False if the fence is lost, or so overdue that it will never pass. */
static bool await_gpu(
	struct gp_mali_worker *worker, struct gp_mali_swap *swap) {
	enum gp_fence_result result;
	do {
		result = gp_fence_check(&swap->fence, true);
	} while (result == GP_FENCE_PENDING && !worker->backlog.gap);
	gp_fence_discard(&swap->fence);
	return result == GP_FENCE_PASSED;
}

/* Whether the frame after the oldest was over, or may have been, by then. */
static bool next_was_over(struct gp_mali_worker *worker, int64_t by_ns) {
	bool gap = worker->backlog.gap;
	struct gp_mali_swap *next = gp_mali_backlog_peek(&worker->backlog, 1);
	if (!next) {
		return gap;
	}
	return next->after_gap ||
		(gp_fence_check(&next->fence, false) != GP_FENCE_PENDING &&
			next->fence.passed_ns <= by_ns);
}

/* The GPU starts on a frame once it is swapped and the one before is done. */
static int64_t overlap(struct gp_mali_worker *worker,
	const struct gp_mali_swap *swap, int64_t cut_ns) {
	int64_t next_called = worker->last_swap_called_ns;
	const struct gp_mali_swap *next =
		gp_mali_backlog_peek(&worker->backlog, 1);
	if (next) {
		next_called = next->called_ns;
	} else if (next_called == swap->called_ns) {
		return 0;
	}
	if (next_called >= cut_ns && next && !next->after_gap) {
		return 0;
	}
	if (next_was_over(worker, cut_ns)) {
		return NO_CUT;
	}
	int64_t passed = swap->fence.passed_ns;
	return cut_ns - (next_called > passed ? next_called : passed);
}

static void note_late_row(
	struct gp_mali_worker *worker, const struct gp_mali_swap *swap) {
	if (swap->frame && !worker->driver_failed &&
		++worker->late_rows >= LATE_ROWS_TO_TELL &&
		worker->late_rows > worker->filled_rows) {
		gp_explain_empty(worker->source,
			"dumps of the Mali counters cannot keep up with the "
			"frames, so many Mali cells are empty; limit the frame "
			"rate or set GPUPROF_SYNC=1");
	}
}

static void fill_row(struct gp_mali_worker *worker, struct gp_mali_swap *swap,
	enum gp_mali_outcome outcome, int64_t span_ns) {
	if (outcome == GP_MALI_RESET) {
		gp_explain_empty(worker->source,
			"the GPU was reset in a frame, so that frame's Mali cells are empty; see dmesg for the cause");
	} else if (worker->sample.problem) {
		gp_explain_empty(worker->source, "%s", worker->sample.problem);
	}
	struct gp_frame *frame = outcome == GP_MALI_DUMPED
		? atomic_exchange(&swap->frame, NULL)
		: NULL;
	if (frame) {
		gp_mali_counters_fill(
			worker->request, &worker->sample, span_ns, frame);
		gp_frame_release(frame);
		worker->filled_rows++;
	}
}

static bool made_cut(enum gp_mali_outcome outcome) {
	return outcome == GP_MALI_DUMPED || outcome == GP_MALI_RESET;
}

static void serve(struct gp_mali_worker *worker, struct gp_mali_swap *swap) {
	struct gp_mali_cut before = worker->last_cut;
	worker->last_cut = (struct gp_mali_cut){
		.overlap_ns = NO_CUT, .swap_returned_ns = swap->returned_ns};
	if (!worker->reader.interface) {
		gp_fence_discard(&swap->fence);
		return;
	}
	bool passed = await_gpu(worker, swap);
	if (!passed || next_was_over(worker, INT64_MAX)) {
		note_late_row(worker, swap);
		return;
	}

	enum gp_mali_outcome outcome = dump(worker);
	bool sampled = made_cut(outcome);
	/* What a failed dump left uncounted must not go to the next frame. */
	if (!sampled && worker->reader.interface) {
		outcome = dump(worker);
	}
	if (!made_cut(outcome)) {
		gp_mali_reader_stop(&worker->reader);
		return;
	}
	struct gp_mali_cut *cut = &worker->last_cut;
	cut->at_ns = worker->sample.taken_ns;
	cut->overlap_ns = overlap(worker, swap, cut->at_ns);

	/* Not so for a surface's first frame, or after logging was paused. */
	bool cut_at_start = swap->started_ns != 0 &&
		before.swap_returned_ns >= swap->started_ns;
	if (!sampled || !cut_at_start) {
		return;
	}
	int64_t span = cut->at_ns - before.at_ns;
	if (!swap->after_gap && before.overlap_ns <= span / OVERLAP_DIVISOR &&
		cut->overlap_ns <= span / OVERLAP_DIVISOR) {
		fill_row(worker, swap, outcome, span);
	} else {
		note_late_row(worker, swap);
	}
}

static int64_t work(struct gp_worker *base, bool woken) {
	struct gp_mali_worker *worker =
		GP_CONTAINER_OF(base, struct gp_mali_worker, base);
	for (bool idle = !woken;; idle = false) {
		/* Peek first, so that the swap's user is counted by now. */
		struct gp_mali_swap *swap =
			gp_mali_backlog_peek(&worker->backlog, 0);
		if (worker->users > 0 && (swap || !idle)) {
			switch_on(worker);
		} else {
			gp_mali_reader_stop(&worker->reader);
		}
		if (!swap) {
			return IDLE_NS;
		}
		serve(worker, swap);
		gp_mali_backlog_pop(&worker->backlog);
	}
}

struct gp_mali_worker *gp_mali_worker_create(
	const struct gp_source_impl *source,
	const struct gp_mali_device *device, const struct gp_request *request) {
	struct gp_mali_worker *worker = calloc(1, sizeof(*worker));
	if (!worker) {
		return NULL;
	}
	worker->source = source;
	worker->device = *device;
	worker->request = request;
	gp_mali_counters_want(request, &worker->sample);
	if (!gp_worker_start(&worker->base, "gpuprof-mali", work)) {
		free(worker);
		return NULL;
	}
	return worker;
}
