#include <stdlib.h>

#include "counters/calls/tally.h"
#include "counters/empty.h"
#include "counters/gl/game.h"
#include "counters/gl/query_ring.h"
#include "counters/gl/sources.h"
#include "counters/gpu_time.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/ticks.h"

#define SPANS_IN_FLIGHT 512

/*
 * A frame's GPU time is the sum of its spans. One opens at the game's first
 * work, and closes where the game submits, so that idle time falls between.
 */
enum column {
	COLUMN_START,
	COLUMN_ELAPSED,
	COLUMN_END,
	COLUMNS,
};

struct timer_source {
	struct gp_source base;
	bool has_latency;
	size_t depth;
	unsigned presets[GP_GPU_TIME_KEYS];
};

/* What the CPU knows of a span. */
struct span {
	bool has_work;
	bool follows_gap; /* some of the frame's work had no span */
	int64_t software_start_ns;
	uint64_t closed_at; /* by the GPU's clock; 0 if that is not known */
	struct gp_gpu_reading calibration;
};

struct timer {
	struct gp_sampler base;
	const struct gp_request *request;
	const struct gp_driver *driver;
	PFNGLGETINTEGER64VPROC get_integer64; /* NULL without a clock to read */
	bool wants_latency;
	PFNGLFLUSHPROC flush;
	int bits;
	bool can_be_disjoint;
	bool game_is_owed_disjoint;
	struct gp_gpu_clock clock;

	enum gp_timing timing;
	bool times_swap; /* which resolves a multisampled window */
	bool measuring;
	bool has_gap;
	uint64_t opened_work_ticks;
	struct gp_tick_rate tick_rate;

	/* Of the frame whose results are being added up. */
	double sum_ms, latency_ms;
	struct gp_frame *pass;
	double pass_ms;
	int64_t software_end_ns;

	struct gp_query_ring ring;
	struct span spans[]; /* one for each of the ring's sets */
};

static struct timer *timer_of(struct gp_sampler *sampler) {
	return GP_CONTAINER_OF(sampler, struct timer, base);
}

static const char *extension_name(const struct gp_gl *gl) {
	return gl->es ? "GL_EXT_disjoint_timer_query" : "GL_ARB_timer_query";
}

/* 0 if the driver has no timer. */
static int timer_bits(const struct gp_gl *gl) {
	if (!gp_gl_has_version(gl, 33, 0) &&
		!gp_gl_has_extension(gl, extension_name(gl))) {
		return 0;
	}
	PFNGLGETQUERYIVPROC get = GP_QUERY_FUNCTION(gl, glGetQueryiv);
	GLint bits = 0;
	if (get) {
		get(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
	}
	return bits < 64 ? bits : 64;
}

/* Mesa gives a GLES 2.0 context an error, whatever the extension says. */
static bool has_latency(const struct gp_gl *gl) {
	return (!gl->es || gl->version >= 30) &&
		gl->driver.timing != GP_TIMING_ELAPSED;
}

static bool can_time(const struct gp_gl *gl, struct gp_status *why_not) {
	if (gl->driver.timing == GP_TIMING_NONE) {
		gp_status_set(why_not, "%s", gl->driver.timing_advice);
	} else if (timer_bits(gl) <= 0) {
		gp_status_set(why_not,
			"the driver has no timestamps (%s; use gpu_busy_ms where the kernel has it)",
			extension_name(gl));
	} else if (!gp_query_ring_is_safe(gl)) {
		gp_status_set(why_not,
			"without fences, a timer query could make the game wait (use gpu_busy_ms)");
	} else {
		return true;
	}
	return false;
}

static struct gp_source *timer_create_source(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_gl *gl = gp_gl_from_queue(host->queue);
	if (!gl) {
		gp_status_set(status, "there is no GL context");
		return NULL;
	}
	struct timer_source *source =
		can_time(gl, status) ? calloc(1, sizeof(*source)) : NULL;
	if (!source) {
		return NULL;
	}
	source->has_latency = has_latency(gl);
	source->depth =
		host->cuts_counters ? GP_QUERY_RING_DEEP : SPANS_IN_FLIGHT;
	if (!gl->driver.timing_on_request) {
		source->presets[GP_GPU_TIME] = GP_PRESETS_CHEAP;
	}
	if (gl->driver.reads_clock_freely) {
		source->presets[GP_GPU_LATENCY] = GP_PRESETS_CHEAP;
	}
	gp_status_set(status, "%s, %d bits%s%s", extension_name(gl),
		timer_bits(gl),
		gl->driver.timing_on_request ? "; only on request" : "",
		source->has_latency ? ""
				    : "; latency needs GLES 3 and a GPU clock");
	return &source->base;
}

static bool timer_list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	const struct timer_source *source =
		GP_CONTAINER_OF(base, struct timer_source, base);
	gp_gpu_time_list(
		catalogue, base, GP_GPU_TIME, source->presets[GP_GPU_TIME]);
	if (source->has_latency) {
		gp_gpu_time_list(catalogue, base, GP_GPU_LATENCY,
			source->presets[GP_GPU_LATENCY]);
	}
	return true;
}

static void forget_the_clock(struct timer *timer) {
	gp_query_ring_spoil(&timer->ring);
	timer->clock = (struct gp_gpu_clock){0};
}

/* Reading the flag clears it, so it is kept until the game asks. */
static void check_disjoint(struct timer *timer) {
	GLint disjoint = GL_FALSE;
	if (timer->can_be_disjoint) {
		timer->ring.get_integer(GL_GPU_DISJOINT_EXT, &disjoint);
	}
	if (disjoint) {
		timer->game_is_owed_disjoint = true;
		forget_the_clock(timer);
	}
}

static void timer_close(struct gp_sampler *sampler) {
	struct timer *timer = timer_of(sampler);
	gp_query_ring_finish(&timer->ring);
	free(timer);
}

static struct gp_sampler *timer_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *queue) {
	const struct gp_gl *gl = gp_gl_from_queue(queue);
	struct gp_status why_not;
	size_t depth =
		GP_CONTAINER_OF(source, struct timer_source, base)->depth;
	struct timer *timer = gl && can_time(gl, &why_not)
		? calloc(1, sizeof(*timer) + depth * sizeof(timer->spans[0]))
		: NULL;
	if (!timer) {
		return NULL;
	}
	timer->request = request;
	timer->driver = &gl->driver;
	timer->timing = gl->driver.timing;
	timer->bits = timer_bits(gl);
	timer->can_be_disjoint = gl->es;
	timer->flush = GP_GL_FUNCTION(gl, glFlush);
	timer->latency_ms = NAN;
	gp_tick_rate_init(&timer->tick_rate);
	struct gp_query_ring *ring = &timer->ring;
	ring->targets[COLUMN_START] = GL_TIMESTAMP;
	ring->targets[COLUMN_ELAPSED] = GL_TIME_ELAPSED;
	ring->targets[COLUMN_END] = GL_TIMESTAMP;
	ring->width = COLUMNS;
	if (!gp_query_ring_init(ring, queue, depth) || !ring->query_counter) {
		timer_close(&timer->base);
		return NULL;
	}
	/* A tiler resolves each tile as part of the frame's last pass. */
	if (timer->timing == GP_TIMING_BUSY && !gl->driver.tiler) {
		GLint multisampled = 0;
		ring->get_integer(GL_SAMPLE_BUFFERS, &multisampled);
		timer->times_swap = multisampled != 0;
		ring->lags = timer->times_swap;
	}
	for (size_t i = 0; i < request->input_count; i++) {
		timer->wants_latency |= has_latency(gl) &&
			request->inputs[i].counter->key == GP_GPU_LATENCY;
	}
	if (timer->wants_latency ||
		(has_latency(gl) && gl->driver.reads_clock_freely)) {
		timer->get_integer64 = GP_GL_FUNCTION(gl, glGetInteger64v);
	}
	return &timer->base;
}

static void calibrate(struct timer *timer) {
	int64_t before = gp_now_ns();
	GLint64 gpu_ns = 0;
	timer->get_integer64(GL_TIMESTAMP, &gpu_ns);
	gp_gpu_clock_note(&timer->clock, before, (uint64_t)gpu_ns);
}

static struct span *span_of(
	struct timer *timer, const struct gp_query_set *set) {
	return &timer->spans[set - timer->ring.sets];
}

static bool open_span(struct timer *timer, bool has_work) {
	const struct gp_query_set *set = gp_query_ring_open(&timer->ring);
	if (!set) {
		timer->has_gap |= has_work;
		return false;
	}
	*span_of(timer, set) = (struct span){
		.has_work = has_work, .follows_gap = timer->has_gap};
	if (!has_work) {
		return true;
	}
	if (timer->timing == GP_TIMING_SOFTWARE) {
		timer->opened_work_ticks = gp_work_ticks();
	} else {
		gp_query_ring_start(&timer->ring,
			timer->timing == GP_TIMING_STAMPS
				? 1U << COLUMN_START
				: 1U << COLUMN_ELAPSED);
	}
	return true;
}

static void close_span(struct timer *timer, bool for_latency) {
	const struct gp_query_set *set = timer->ring.open;
	if (!set) {
		return;
	}
	struct span *span = span_of(timer, set);
	struct gp_gpu_reading reading = timer->clock.reading;
	if (for_latency) {
		span->calibration = reading;
	}
	if (set->started & 1U << COLUMN_START && reading.cpu_ns != 0) {
		span->closed_at = reading.ticks +
			(uint64_t)(gp_now_ns() - reading.cpu_ns);
	}
	/* As if the calls had been made back to back, just before now. */
	if (timer->timing == GP_TIMING_SOFTWARE && span->has_work) {
		int64_t now_ns = gp_now_ns();
		span->software_start_ns = now_ns -
			gp_ticks_to_ns(&timer->tick_rate, now_ns,
				gp_work_ticks() - timer->opened_work_ticks);
	}
	if (for_latency ||
		(span->has_work && !(set->started & 1U << COLUMN_ELAPSED))) {
		gp_query_ring_start(&timer->ring, 1U << COLUMN_END);
	}
	gp_query_ring_close(&timer->ring);
}

static void timer_begin(struct gp_sampler *sampler, int64_t started_ns) {
	struct timer *timer = timer_of(sampler);
	if (timer->get_integer64 &&
		started_ns >= timer->clock.next_reading_ns &&
		(timer->wants_latency || timer->timing == GP_TIMING_STAMPS)) {
		calibrate(timer);
	}
	/* A swap that failed has left its spans behind. */
	if (timer->ring.closed != timer->ring.framed) {
		gp_query_ring_end_frame(&timer->ring, NULL);
	}
	timer->measuring = true;
	timer->has_gap = false;
}

/* Even a frame that has submitted all of its work gets a last span. */
static void close_last_span(struct timer *timer) {
	if (timer->ring.open || open_span(timer, false)) {
		close_span(timer, timer->wants_latency);
	} else {
		gp_query_ring_end_frame(&timer->ring, NULL);
		timer->measuring = false;
	}
}

static void timer_end(struct gp_sampler *sampler, struct gp_frame *frame) {
	struct timer *timer = timer_of(sampler);
	if (!frame || !timer->measuring) {
		gp_query_ring_end_frame(&timer->ring, NULL);
		timer->measuring = false;
	} else if (!timer->driver->tiler) {
		close_last_span(timer);
	}
}

static void timer_presenting(
	struct gp_sampler *sampler, struct gp_frame *frame) {
	struct timer *timer = timer_of(sampler);
	/* Before the overlay, it could have given that a render pass. */
	if (timer->measuring && timer->driver->tiler) {
		close_last_span(timer);
	}
	if (timer->measuring && timer->times_swap &&
		timer->timing == GP_TIMING_BUSY) {
		open_span(timer, true);
	}
	timer->measuring = false;
}

static void timer_swapped(struct gp_sampler *sampler, struct gp_frame *frame) {
	gp_query_ring_end_frame(&timer_of(sampler)->ring, frame);
}

/*
 * A driver may submit by itself, as when its buffer is full. From the span's
 * start on the GPU until the game closed it, the GPU may then have waited for
 * the game. A time far longer than the span only shows that the clocks differ.
 */
static bool may_hold_idle_time(const struct timer *timer,
	const struct span *span, uint64_t start, int64_t span_ns) {
	int64_t early_ns = gp_gpu_ticks_between(
		(unsigned)timer->bits, start, span->closed_at);
	return span->closed_at != 0 &&
		early_ns > GP_GPU_READING_ERROR_NS + span_ns / 4 &&
		early_ns / 2 < span_ns;
}

static double span_ms(struct timer *timer, const struct gp_query_set *set) {
	const struct span *span = span_of(timer, set);
	if (span->follows_gap || set->sound != set->started) {
		return NAN;
	}
	int64_t ns = 0;
	if (set->started & 1U << COLUMN_ELAPSED) {
		ns = (int64_t)set->results[COLUMN_ELAPSED];
	} else if (set->started & 1U << COLUMN_START) {
		ns = gp_gpu_ticks_between((unsigned)timer->bits,
			set->results[COLUMN_START], set->results[COLUMN_END]);
		if (may_hold_idle_time(
			    timer, span, set->results[COLUMN_START], ns)) {
			gp_explain_empty(&gp_gl_timer_source,
				"gpu_ms is empty in frames that the GPU began while the game was still drawing them, as it would count idle time (use gpu_busy_ms or gpu_load_percent)");
			return NAN;
		}
	} else if (span->has_work) {
		/* Its calls may have run beside the span before. */
		int64_t start_ns = span->software_start_ns;
		if (start_ns < timer->software_end_ns) {
			start_ns = timer->software_end_ns;
		}
		timer->software_end_ns = (int64_t)set->results[COLUMN_END];
		ns = timer->software_end_ns > start_ns
			? timer->software_end_ns - start_ns
			: 0;
	}
	return ns >= 0 ? gp_ns_to_ms(ns) : NAN;
}

static double latency_ms(struct timer *timer, const struct gp_query_set *set) {
	struct gp_gpu_reading at = span_of(timer, set)->calibration;
	if (at.cpu_ns == 0 || !(set->sound & 1U << COLUMN_END)) {
		return timer->latency_ms;
	}
	int64_t since_ns = gp_gpu_ticks_between(
		(unsigned)timer->bits, at.ticks, set->results[COLUMN_END]);
	double ms = gp_gpu_latency_ms(at, gp_ns_to_ms(since_ns), set->frame);
	if (ms < -gp_ns_to_ms(GP_GPU_READING_ERROR_NS)) {
		return NAN;
	}
	return ms > 0 ? ms : 0;
}

static void fill_frame(struct timer *timer, struct gp_frame *frame) {
	gp_gpu_time_fill(
		timer->request, frame, timer->sum_ms, timer->latency_ms);
	gp_frame_release(frame);
	timer->sum_ms = 0;
	timer->latency_ms = NAN;
}

static void fill_pass(struct timer *timer) {
	gp_gpu_time_fill(timer->request, timer->pass, timer->pass_ms, NAN);
	timer->pass = NULL;
	timer->pass_ms = 0;
}

/* A pass has several spans if the game submits in the middle of it. */
static void add_to_pass(
	struct timer *timer, const struct gp_query_set *set, double ms) {
	if (timer->pass && timer->pass != set->pass) {
		if (span_of(timer, set)->follows_gap) {
			timer->pass_ms = NAN;
		}
		fill_pass(timer);
	}
	timer->pass = set->pass;
	timer->pass_ms += ms;
	if (set->ends_frame) {
		fill_pass(timer);
	}
}

static bool timer_collect(struct gp_sampler *sampler) {
	struct timer *timer = timer_of(sampler);
	gp_query_ring_poll(&timer->ring);
	check_disjoint(timer);
	for (const struct gp_query_set *set;
		(set = gp_query_ring_take(&timer->ring));) {
		double ms = span_ms(timer, set);
		if (set->pass) {
			add_to_pass(timer, set, ms);
		}
		timer->sum_ms += ms;
		timer->latency_ms = latency_ms(timer, set);
		if (set->ends_frame) {
			fill_frame(timer, set->frame);
		}
	}
	return gp_query_ring_is_waiting(&timer->ring);
}

static void submit_span(struct timer *timer) {
	if (!timer->ring.open) {
		return;
	}
	close_span(timer, false);
	/* The work must start now, and not each of the game's waits submits. */
	if (timer->timing == GP_TIMING_SOFTWARE) {
		timer->flush();
	}
}

/* The pass's first span opens at its first work, as any other does. */
static void timer_cut(struct gp_sampler *sampler, struct gp_frame *pass) {
	struct timer *timer = timer_of(sampler);
	submit_span(timer);
	timer->ring.pass = pass;
}

/* Only one GL_TIME_ELAPSED query can be active, and the game wants it. */
static void leave_elapsed_to_game(struct timer *timer) {
	if (timer->ring.running && !timer->ring.game->display_list_open) {
		close_span(timer, false);
	}
	if (timer->driver->stamps_too) {
		timer->timing = GP_TIMING_STAMPS;
	}
}

static void expect_work(struct timer *timer) {
	if (timer->measuring && !timer->ring.open) {
		open_span(timer, true);
	}
}

static void timer_game_call(
	struct gp_sampler *sampler, struct gp_game_call *call) {
	struct timer *timer = timer_of(sampler);
	switch (call->kind) {
	case GP_GAME_WORKS:
		expect_work(timer);
		return;
	case GP_GAME_SUBMITS:
		if (timer->timing != GP_TIMING_BUSY) {
			submit_span(timer);
		}
		return;
	case GP_GAME_RUNS_NEW_LIST:
		/* No span can open inside a list, so one opens before it. */
		leave_elapsed_to_game(timer);
		expect_work(timer);
		break;
	case GP_GAME_CLAIMS_QUERY:
		if (call->target == GL_TIME_ELAPSED) {
			leave_elapsed_to_game(timer);
		}
		break;
	case GP_GAME_READ_DISJOINT:
		if (call->answer) {
			forget_the_clock(timer);
		}
		call->answer |= timer->game_is_owed_disjoint;
		timer->game_is_owed_disjoint = false;
		break;
	default:
		break;
	}
	gp_query_ring_game_call(&timer->ring, call);
}

const struct gp_source_impl gp_gl_timer_source = {
	.name = "gl_timer",
	.any_gpu = true,
	.create = timer_create_source,
	.list = timer_list,
	.knows = gp_gpu_time_knows,
	.open = timer_open,
	.begin = timer_begin,
	.cut = timer_cut,
	.cut_cost = GP_CUT_TIMES,
	.can_cut = gp_gpu_time_can_cut,
	.end = timer_end,
	.presenting = timer_presenting,
	.swapped = timer_swapped,
	.collect = timer_collect,
	.game_call = timer_game_call,
	.close = timer_close,
};
