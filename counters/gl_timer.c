#include <stdlib.h>

#include "counters/catalogue.h"
#include "counters/gl_sources.h"
#include "counters/name.h"
#include "counters/query_ring.h"
#include "util/array.h"
#include "util/clock.h"

/* Reading the GPU's clock can be a system call, and it drifts only slowly. */
#define CALIBRATION_PERIOD_NS (100 * GP_NS_PER_MS)
#define CALIBRATION_ERROR_NS (GP_NS_PER_MS / 2)

enum edge {
	EDGE_FIRST,
	EDGE_LAST,
	EDGES,
};

enum timer_key {
	KEY_SPAN,
	KEY_LATENCY,
};

static const struct gp_counter counters[] = {
	{
		.name = "gpu_ms",
		.unit = "ms",
		.description =
			"GPU clock from the frame's first command to its last, idle gaps included",
		.type = GP_TYPE_REAL,
		.presets = GP_PRESETS_CHEAP,
		.key = KEY_SPAN,
	},
	{
		.name = "gpu_latency_ms",
		.unit = "ms",
		.description =
			"From the swap call until the GPU finished the frame",
		.type = GP_TYPE_REAL,
		.presets = GP_PRESETS_CHEAP,
		.key = KEY_LATENCY,
	},
};

/* The GPU's and the CPU's clock at one moment. */
struct calibration {
	uint64_t gpu_ns;
	int64_t cpu_ns; /* 0 if there is none */
};

struct timer_source {
	struct gp_source base;
	bool has_latency;
};

struct timer {
	struct gp_sampler base;
	const struct gp_request *request;
	PFNGLQUERYCOUNTERPROC query_counter;
	PFNGLGETINTEGER64VPROC get_integer64; /* NULL without latency */
	int bits;
	bool can_be_disjoint;
	bool game_is_owed_disjoint;
	struct calibration calibration;
	int64_t next_calibration_ns;
	struct gp_query_ring ring;
	struct calibration calibrations[GP_QUERY_RING_DEPTH]; /* of each set */
};

static struct timer *timer_of(struct gp_sampler *sampler) {
	return GP_CONTAINER_OF(sampler, struct timer, base);
}

static const char *extension_name(const struct gp_gl *gl) {
	return gl->es ? "GL_EXT_disjoint_timer_query" : "GL_ARB_timer_query";
}

/* 0 if the driver has no timestamps. */
static int timestamp_bits(const struct gp_gl *gl) {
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

/* Mesa answers a GLES 2.0 context with an error, whatever the extension says.
 */
static bool can_read_clock(const struct gp_gl *gl) {
	return !gl->es || gl->version >= 30;
}

static struct gp_source *timer_create_source(
	const struct gp_host *host, struct gp_status *status) {
	if (!host->gl) {
		gp_status_set(status, "there is no GL context");
		return NULL;
	}
	int bits = timestamp_bits(host->gl);
	if (bits <= 0) {
		gp_status_set(status, "the driver has no timestamps (%s)",
			extension_name(host->gl));
		return NULL;
	}
	struct timer_source *source = calloc(1, sizeof(*source));
	if (!source) {
		return NULL;
	}
	source->has_latency = can_read_clock(host->gl);
	gp_status_set(status, "%s, %d bits%s", extension_name(host->gl), bits,
		source->has_latency ? "" : "; latency needs GLES 3");
	return &source->base;
}

static bool timer_list(struct gp_source *source, struct gp_catalogue *catalogue,
	const char *wanted) {
	gp_catalogue_add(catalogue, source, &counters[KEY_SPAN]);
	if (GP_CONTAINER_OF(source, struct timer_source, base)->has_latency) {
		gp_catalogue_add(catalogue, source, &counters[KEY_LATENCY]);
	}
	return true;
}

static bool timer_knows(const char *name) {
	return gp_name_equals(name, counters[KEY_SPAN].name) ||
		gp_name_equals(name, counters[KEY_LATENCY].name);
}

static void forget_the_clock(struct timer *timer) {
	gp_query_ring_spoil(&timer->ring);
	timer->calibration.cpu_ns = 0;
	timer->next_calibration_ns = 0;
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

static struct gp_sampler *timer_open(struct gp_source *source,
	const struct gp_request *request, const struct gp_gl *gl,
	const struct gp_game_state *game) {
	int bits = timestamp_bits(gl);
	struct timer *timer = bits > 0 ? calloc(1, sizeof(*timer)) : NULL;
	if (!timer) {
		return NULL;
	}
	timer->request = request;
	timer->bits = bits;
	timer->can_be_disjoint = gl->es;
	timer->query_counter = GP_QUERY_FUNCTION(gl, glQueryCounter);
	if (!timer->query_counter ||
		!gp_query_ring_init(&timer->ring, gl, game, EDGES)) {
		free(timer);
		return NULL;
	}
	for (size_t i = 0; i < request->input_count; i++) {
		if (request->inputs[i].counter->key == KEY_LATENCY &&
			can_read_clock(gl)) {
			timer->get_integer64 =
				GP_GL_FUNCTION(gl, glGetInteger64v);
		}
	}
	return &timer->base;
}

static void calibrate(struct timer *timer) {
	int64_t before = gp_now_ns();
	if (before < timer->next_calibration_ns) {
		return;
	}
	GLint64 gpu_ns = 0;
	timer->get_integer64(GL_TIMESTAMP, &gpu_ns);
	int64_t took = gp_now_ns() - before;
	if (gpu_ns != 0 && took < CALIBRATION_ERROR_NS) {
		timer->calibration = (struct calibration){
			(uint64_t)gpu_ns, before + took / 2};
	}
	/* A slow reading is tried again, without taking over the frame. */
	timer->next_calibration_ns = before +
		(timer->calibration.cpu_ns != 0 ? CALIBRATION_PERIOD_NS : 0) +
		20 * took;
}

static void timer_begin(struct gp_sampler *sampler) {
	struct timer *timer = timer_of(sampler);
	if (timer->get_integer64) {
		calibrate(timer);
	}
	struct gp_query_set *set = gp_query_ring_open(&timer->ring);
	if (set) {
		timer->query_counter(set->names[EDGE_FIRST], GL_TIMESTAMP);
		set->sound = 1U << EDGE_FIRST | 1U << EDGE_LAST;
	}
}

static void timer_end(struct gp_sampler *sampler, struct gp_frame *frame) {
	struct timer *timer = timer_of(sampler);
	struct gp_query_set *set = timer->ring.open;
	if (!set) {
		return;
	}
	if (frame && set->sound & 1U << EDGE_LAST) {
		timer->query_counter(set->names[EDGE_LAST], GL_TIMESTAMP);
	}
	timer->calibrations[set - timer->ring.sets] = timer->calibration;
	gp_query_ring_submit(&timer->ring, frame);
}

/* The signed difference of two readings of a clock that wraps. */
static int64_t gpu_span_ns(
	const struct timer *timer, uint64_t from, uint64_t to) {
	int unused = 64 - timer->bits;
	return (int64_t)((to - from) << unused) >> unused;
}

static struct gp_value span(
	const struct timer *timer, const struct gp_query_set *set) {
	int64_t ns = gpu_span_ns(
		timer, set->results[EDGE_FIRST], set->results[EDGE_LAST]);
	bool known = set->sound == (1U << EDGES) - 1 && ns >= 0;
	return gp_value_real(known ? gp_ns_to_ms(ns) : NAN);
}

static struct gp_value latency(
	const struct timer *timer, const struct gp_query_set *set) {
	struct calibration at = timer->calibrations[set - timer->ring.sets];
	if (at.cpu_ns == 0 || !(set->sound & 1U << EDGE_LAST)) {
		return gp_value_real(NAN);
	}
	int64_t since = gpu_span_ns(timer, at.gpu_ns, set->results[EDGE_LAST]);
	double finished_ms = gp_ns_to_ms(at.cpu_ns) + gp_ns_to_ms(since);
	double ms = finished_ms - gp_ns_to_ms(set->frame->swap_called_ns);
	if (ms < -gp_ns_to_ms(CALIBRATION_ERROR_NS)) {
		return gp_value_real(NAN);
	}
	return gp_value_real(ms > 0 ? ms : 0);
}

static bool timer_collect(struct gp_sampler *sampler) {
	struct timer *timer = timer_of(sampler);
	gp_query_ring_poll(&timer->ring);
	check_disjoint(timer);
	for (const struct gp_query_set *set;
		(set = gp_query_ring_take(&timer->ring));) {
		for (size_t i = 0; i < timer->request->input_count; i++) {
			struct gp_input input = timer->request->inputs[i];
			gp_frame_set(set->frame, input.cell,
				input.counter->key == KEY_SPAN
					? span(timer, set)
					: latency(timer, set));
		}
		gp_frame_release(set->frame);
	}
	return gp_query_ring_is_waiting(&timer->ring);
}

static void timer_game_call(
	struct gp_sampler *sampler, struct gp_game_call *call) {
	struct timer *timer = timer_of(sampler);
	if (call->kind == GP_GAME_CLAIMS_QUERY ||
		call->kind == GP_GAME_NAMES_QUERIES) {
		for (size_t i = 0; i < call->name_count; i++) {
			gp_query_ring_cede(&timer->ring, call->names[i]);
		}
	} else if (call->kind == GP_GAME_ENDED_DISPLAY_LIST &&
		timer->ring.game->queries_listed) {
		gp_query_ring_cede_all(&timer->ring);
	} else if (call->kind == GP_GAME_READ_DISJOINT) {
		if (call->answer) {
			forget_the_clock(timer);
		}
		call->answer |= timer->game_is_owed_disjoint;
		timer->game_is_owed_disjoint = false;
	}
}

static void timer_close(struct gp_sampler *sampler) {
	struct timer *timer = timer_of(sampler);
	gp_query_ring_finish(&timer->ring);
	free(timer);
}

static void timer_destroy_source(struct gp_source *source) {
	free(GP_CONTAINER_OF(source, struct timer_source, base));
}

const struct gp_source_impl gp_gl_timer_source = {
	.name = "gl_timer",
	.any_gpu = true,
	.create = timer_create_source,
	.list = timer_list,
	.knows = timer_knows,
	.open = timer_open,
	.begin = timer_begin,
	.end = timer_end,
	.collect = timer_collect,
	.game_call = timer_game_call,
	.close = timer_close,
	.destroy = timer_destroy_source,
};
