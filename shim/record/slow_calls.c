#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "shim/record/event.h"
#include "shim/record/process.h"
#include "shim/record/slow_calls.h"

/* A function's usual time is its median over this many frames. */
#define USUAL_FRAMES 9

/*
 * Rows are a debt that time pays off. Beyond FREE_ROWS, a row must add a
 * millisecond to the usual time, and twice that for each ROWS_PER_DOUBLING
 * more. So the file grows slowly in any game, and the worst calls are always in
 * it.
 */
#define FREE_ROWS 1000
#define ROWS_PER_DOUBLING 50
#define MOST_DOUBLINGS 20
#define NS_PER_ROW (100 * GP_NS_PER_MS)

/* A thread that has not swapped for this long has no frame of its own. */
#define AWAY_NS GP_NS_PER_S

/* The slow calls of one function in one surface's frames. */
struct function {
	const char *call;
	uint32_t surface;
	bool background;
	int64_t recent_ns[USUAL_FRAMES]; /* the latest first */
	int64_t last_frame_ns;

	/* In the present frame. */
	int64_t total_ns;
	double usual_share;
	struct gp_slow_call rest; /* the sum of those with no row */
};

struct gp_slow_calls {
	struct gp_sink sink;
	struct gp_pending_event *waiting, **waiting_end;
	struct gp_pending_event *shown; /* which `rows` points into */
	struct swap {
		uint32_t thread;
		int64_t ns;
	} swaps[64]; /* the last of each thread, by its number */
	int64_t paid_off_ns;
	size_t function_count;
	struct function functions[GP_SLOW_FUNCTIONS];
	struct gp_slow_rows rows;
};

static struct gp_slow_calls *slow_of(struct gp_sink *sink) {
	return GP_CONTAINER_OF(sink, struct gp_slow_calls, sink);
}

static void apply_label(
	struct gp_slow_calls *slow, const struct gp_pending_event *late) {
	for (struct gp_pending_event *pending = slow->waiting; pending;
		pending = pending->next) {
		if (pending->serial == late->serial) {
			memcpy(pending->event.object.label,
				late->event.object.label, GP_OBJECT_LABEL_SIZE);
		}
	}
}

static void fetch(struct gp_slow_calls *slow) {
	struct gp_pending_event *pending = gp_events_fetch();
	while (pending) {
		struct gp_pending_event *next = pending->next;
		pending->next = NULL;
		if (pending->event.call) {
			*slow->waiting_end = pending;
			slow->waiting_end = &pending->next;
		} else {
			apply_label(slow, pending);
			gp_event_free(pending);
		}
		pending = next;
	}
}

/* Whether it comes from another thread, which has frames of its own. */
static bool is_from_other_frames(const struct gp_slow_calls *slow,
	const struct gp_pending_event *pending, const struct gp_frame *frame) {
	const struct swap *last =
		&slow->swaps[pending->thread % GP_LENGTH(slow->swaps)];
	return pending->thread != frame->thread &&
		last->thread == pending->thread &&
		pending->ended_ns - pending->event.ns - last->ns < AWAY_NS;
}

/* Moves the frame's events to `shown`, and drops those of unmeasured frames. */
static void claim(struct gp_slow_calls *slow, const struct gp_frame *frame) {
	struct gp_pending_event **link = &slow->waiting;
	struct gp_pending_event **shown_end = &slow->shown;
	while (*link) {
		struct gp_pending_event *pending = *link;
		int64_t due_ns = pending->ended_ns +
			(is_from_other_frames(slow, pending, frame) ? AWAY_NS
								    : 0);
		if (due_ns > frame->swap_returned_ns) {
			link = &pending->next;
			continue;
		}
		*link = pending->next;
		pending->next = NULL;
		if (due_ns < frame->started_ns) {
			gp_event_free(pending);
		} else {
			*shown_end = pending;
			shown_end = &pending->next;
		}
	}
	slow->waiting_end = link;
}

/* NULL if there is no room. */
static struct function *function_of(struct gp_slow_calls *slow,
	const struct gp_pending_event *pending, const struct gp_frame *frame) {
	bool background = pending->thread != frame->thread;
	for (size_t i = 0; i < slow->function_count; i++) {
		struct function *function = &slow->functions[i];
		if (function->surface == frame->surface &&
			function->background == background &&
			strcmp(function->call, pending->event.call) == 0) {
			return function;
		}
	}
	if (slow->function_count == GP_SLOW_FUNCTIONS) {
		return NULL;
	}
	struct function *function = &slow->functions[slow->function_count++];
	*function = (struct function){
		.call = pending->event.call,
		.surface = frame->surface,
		.background = background,
	};
	return function;
}

static int64_t usual_ns(const struct function *function) {
	int64_t sorted[USUAL_FRAMES];
	for (size_t i = 0; i < USUAL_FRAMES; i++) {
		size_t place = i;
		for (; place > 0 && sorted[place - 1] > function->recent_ns[i];
			place--) {
			sorted[place] = sorted[place - 1];
		}
		sorted[place] = function->recent_ns[i];
	}
	return sorted[USUAL_FRAMES / 2];
}

static void weigh_functions(
	struct gp_slow_calls *slow, const struct gp_frame *frame) {
	for (const struct gp_pending_event *pending = slow->shown; pending;
		pending = pending->next) {
		struct function *function = function_of(slow, pending, frame);
		if (function) {
			function->total_ns += pending->event.ns;
		}
	}
	for (size_t i = 0; i < slow->function_count; i++) {
		struct function *function = &slow->functions[i];
		int64_t usual = usual_ns(function);
		function->usual_share = usual < function->total_ns
			? (double)usual / (double)function->total_ns
			: 1;
	}
}

static void add_row(struct gp_slow_calls *slow, const struct gp_slow_call *call,
	const char *source) {
	slow->rows.calls[slow->rows.count] = *call;
	slow->rows.sources[slow->rows.count++] = source;
	slow->paid_off_ns += NS_PER_ROW;
}

static bool is_worth_a_row(const struct gp_slow_calls *slow,
	const struct gp_slow_call *call, const struct gp_frame *frame) {
	int64_t debt =
		(slow->paid_off_ns - frame->swap_returned_ns) / NS_PER_ROW;
	int64_t doublings = (debt - FREE_ROWS) / ROWS_PER_DOUBLING;
	return debt < FREE_ROWS ||
		(doublings <= MOST_DOUBLINGS &&
			gp_ns_to_ms(call->event.ns) - call->usual_ms >=
				(double)(1U << doublings));
}

static void add_to_sum(
	struct gp_slow_call *sum, const struct gp_slow_call *call) {
	if (sum->calls == 0) {
		*sum = *call;
		return;
	}
	sum->event.object = (struct gp_object){0};
	sum->event.ns += call->event.ns;
	sum->usual_ms += call->usual_ms;
	sum->calls++;
}

/* The length of the frame's GP_OWN_ROWS-th longest call, or 0. */
static int64_t least_own_ns(const struct gp_slow_calls *slow) {
	int64_t longest[GP_OWN_ROWS + 1] = {0};
	size_t count = 0;
	for (const struct gp_pending_event *pending = slow->shown; pending;
		pending = pending->next) {
		size_t place = count;
		count += count < GP_OWN_ROWS;
		for (; place > 0 && longest[place - 1] < pending->event.ns;
			place--) {
			longest[place] = longest[place - 1];
		}
		longest[place] = pending->event.ns;
	}
	return longest[GP_OWN_ROWS - 1];
}

static void choose_rows(
	struct gp_slow_calls *slow, const struct gp_frame *frame) {
	if (slow->paid_off_ns < frame->swap_returned_ns) {
		slow->paid_off_ns = frame->swap_returned_ns;
	}
	int64_t least_ns = least_own_ns(slow);
	for (const struct gp_pending_event *pending = slow->shown; pending;
		pending = pending->next) {
		struct function *function = function_of(slow, pending, frame);
		int64_t ns = pending->event.ns;
		int64_t since_ns =
			pending->ended_ns - ns - gp_process()->started_ns;
		struct gp_slow_call call = {
			.event = pending->event,
			.time_s =
				since_ns > 0 ? gp_ns_to_ms(since_ns) / 1000 : 0,
			.usual_ms = function
				? gp_ns_to_ms(ns) * function->usual_share
				: 0,
			.calls = 1,
			.thread = pending->thread_id,
			.background = pending->thread != frame->thread,
		};
		if (ns >= least_ns && slow->rows.count < GP_OWN_ROWS &&
			is_worth_a_row(slow, &call, frame)) {
			add_row(slow, &call, pending->source);
		} else if (function) {
			add_to_sum(&function->rest, &call);
		}
	}
	for (size_t i = 0; i < slow->function_count; i++) {
		const struct gp_slow_call *rest = &slow->functions[i].rest;
		if (rest->calls > 0 && is_worth_a_row(slow, rest, frame)) {
			add_row(slow, rest, NULL);
		}
	}
}

/* A function is forgotten once it is quick again, or its surface has gone. */
static bool remember_frame(
	struct function *function, const struct gp_frame *frame) {
	if (function->surface != frame->surface) {
		return frame->swap_returned_ns - function->last_frame_ns <
			10 * AWAY_NS;
	}
	int64_t *recent = function->recent_ns;
	memmove(recent + 1, recent, (USUAL_FRAMES - 1) * sizeof(*recent));
	recent[0] = function->total_ns;
	function->last_frame_ns = frame->swap_returned_ns;
	function->total_ns = 0;
	function->rest.calls = 0;
	for (size_t i = 0; i < USUAL_FRAMES; i++) {
		if (recent[i] != 0) {
			return true;
		}
	}
	return false;
}

__attribute__((noinline)) static void take_events(
	struct gp_slow_calls *slow, const struct gp_frame *frame) {
	slow->rows.count = 0;
	while (slow->shown) {
		struct gp_pending_event *next = slow->shown->next;
		gp_event_free(slow->shown);
		slow->shown = next;
	}
	claim(slow, frame);
	if (slow->shown) {
		weigh_functions(slow, frame);
		choose_rows(slow, frame);
	}
	for (size_t i = slow->function_count; i-- > 0;) {
		if (!remember_frame(&slow->functions[i], frame)) {
			slow->functions[i] =
				slow->functions[--slow->function_count];
		}
	}
}

static void slow_calls_take(struct gp_sink *sink, const struct gp_frame *frame,
	const struct gp_value *values) {
	struct gp_slow_calls *slow = slow_of(sink);
	fetch(slow);
	if (slow->waiting || slow->function_count > 0) {
		take_events(slow, frame);
	}
	slow->swaps[frame->thread % GP_LENGTH(slow->swaps)] = (struct swap){
		.thread = frame->thread, .ns = frame->swap_returned_ns};
}

static const struct gp_sink_impl slow_calls_impl = {.take = slow_calls_take};

struct gp_slow_calls *gp_slow_calls_create(void) {
	struct gp_slow_calls *slow = calloc(1, sizeof(*slow));
	if (slow) {
		slow->sink.impl = &slow_calls_impl;
		slow->waiting_end = &slow->waiting;
	}
	return slow;
}

struct gp_sink *gp_slow_calls_sink(struct gp_slow_calls *slow) {
	return &slow->sink;
}

const struct gp_slow_rows *gp_slow_calls_rows(
	const struct gp_slow_calls *slow) {
	return &slow->rows;
}
