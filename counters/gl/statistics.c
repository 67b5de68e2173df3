#include <stdlib.h>

#include "counters/catalogue.h"
#include "counters/gl/game.h"
#include "counters/gl/query_ring.h"
#include "counters/gl/sources.h"
#include "counters/name.h"
#include "counters/util/array.h"

#define EXTENSION "GL_ARB_pipeline_statistics_query"
#define FRAMES_IN_FLIGHT 16

enum stage {
	STAGE_ANY,
	STAGE_GEOMETRY,
	STAGE_TESSELLATION,
	STAGE_COMPUTE,
};

static const struct statistic {
	char name[28];
	char unit[12];
	char description[48];
	GLenum target;
	enum stage stage;
	unsigned presets;
} statistics[GP_QUERY_RING_WIDTH] = {
	{"vertices", "vertices", "Vertices submitted", GL_VERTICES_SUBMITTED,
		STAGE_ANY, GP_PRESETS_CHEAP | GP_PRESET_GEOMETRY},
	{"primitives", "primitives", "Points, lines and triangles submitted",
		GL_PRIMITIVES_SUBMITTED, STAGE_ANY,
		GP_PRESETS_CHEAP | GP_PRESET_GEOMETRY},
	{"fragment_invocations", "invocations", "Fragment shader runs",
		GL_FRAGMENT_SHADER_INVOCATIONS, STAGE_ANY,
		GP_PRESETS_CHEAP | GP_PRESET_FRAGMENT | GP_PRESET_SHADER},
	{"vertex_invocations", "invocations", "Vertex shader runs",
		GL_VERTEX_SHADER_INVOCATIONS, STAGE_ANY,
		GP_PRESET_GEOMETRY | GP_PRESET_SHADER},
	{"tess_control_patches", "patches",
		"Patches run by the tessellation control shader",
		GL_TESS_CONTROL_SHADER_PATCHES, STAGE_TESSELLATION, 0},
	{"tess_evaluation_invocations", "invocations",
		"Tessellation evaluation shader runs",
		GL_TESS_EVALUATION_SHADER_INVOCATIONS, STAGE_TESSELLATION,
		GP_PRESET_SHADER},
	{"geometry_invocations", "invocations", "Geometry shader runs",
		GL_GEOMETRY_SHADER_INVOCATIONS, STAGE_GEOMETRY,
		GP_PRESET_SHADER},
	{"geometry_primitives", "primitives",
		"Primitives emitted by the geometry shader",
		GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, STAGE_GEOMETRY, 0},
	{"compute_invocations", "invocations", "Compute shader runs",
		GL_COMPUTE_SHADER_INVOCATIONS, STAGE_COMPUTE, GP_PRESET_SHADER},
	{"clipping_input_primitives", "primitives",
		"Primitives that reached clipping",
		GL_CLIPPING_INPUT_PRIMITIVES, STAGE_ANY, GP_PRESET_GEOMETRY},
	{"clipping_output_primitives", "primitives",
		"Primitives that came out of clipping",
		GL_CLIPPING_OUTPUT_PRIMITIVES, STAGE_ANY, GP_PRESET_GEOMETRY},
};

struct statistics_source {
	struct gp_source base;
	unsigned offered; /* a bit for each of `statistics` */
	unsigned presets; /* that they may be in */
	size_t depth;
};

struct statistics_sampler {
	struct gp_sampler base;
	size_t cells[GP_QUERY_RING_WIDTH];
	bool takes_turns;
	/* Broken frames have their own, or they could always get the same. */
	size_t turn, broken_turn;
	unsigned game_queries; /* that are open, of any statistic */
	struct gp_query_ring ring;
};

static struct statistics_sampler *sampler_of(struct gp_sampler *base) {
	return GP_CONTAINER_OF(base, struct statistics_sampler, base);
}

/* Even asking about a stage that the context lacks is a GL error. */
static bool has_stage(const struct gp_gl *gl, enum stage stage) {
	switch (stage) {
	case STAGE_GEOMETRY:
		return gl->version >= 32;
	case STAGE_TESSELLATION:
		return gl->version >= 40 ||
			gp_gl_has_extension(gl, "GL_ARB_tessellation_shader");
	case STAGE_COMPUTE:
		return gl->version >= 43 ||
			gp_gl_has_extension(gl, "GL_ARB_compute_shader");
	default:
		return true;
	}
}

static unsigned offered_by(const struct gp_gl *gl) {
	if (gl->es || !gp_query_ring_is_safe(gl) ||
		(gl->version < 46 && !gp_gl_has_extension(gl, EXTENSION))) {
		return 0;
	}
	PFNGLGETQUERYIVPROC get_query = GP_GL_FUNCTION(gl, glGetQueryiv);
	unsigned offered = 0;
	for (size_t i = 0; get_query && i < GP_LENGTH(statistics); i++) {
		GLint bits = 0;
		if (has_stage(gl, statistics[i].stage)) {
			get_query(statistics[i].target, GL_QUERY_COUNTER_BITS,
				&bits);
		}
		offered |= (unsigned)(bits > 0) << i;
	}
	return offered;
}

static struct gp_source *statistics_create(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_gl *gl = gp_gl_from_queue(host->queue);
	if (!gl) {
		gp_status_set(status, "there is no GL context");
		return NULL;
	}
	unsigned offered = offered_by(gl);
	if (offered == 0) {
		gp_status_set(status, "%s has no " EXTENSION,
			gl->es ? "OpenGL ES" : "the driver");
		return NULL;
	}
	struct statistics_source *source = calloc(1, sizeof(*source));
	if (!source) {
		return NULL;
	}
	bool costly = gl->driver.statistics == GP_STATISTICS_COSTLY;
	gp_status_set(status, EXTENSION "%s",
		costly ? "; only on request, as they can slow this driver"
		       : "");
	source->presets = costly ? ~(unsigned)GP_PRESETS_CHEAP : ~0U;
	source->offered = offered;
	source->depth =
		host->cuts_counters ? GP_QUERY_RING_DEEP : FRAMES_IN_FLIGHT;
	return &source->base;
}

static bool statistics_list(struct gp_source *base,
	struct gp_catalogue *catalogue, const char *wanted) {
	const struct statistics_source *source =
		GP_CONTAINER_OF(base, struct statistics_source, base);
	for (size_t i = 0; i < GP_LENGTH(statistics); i++) {
		struct gp_counter counter = {
			.name = statistics[i].name,
			.unit = statistics[i].unit,
			.description = statistics[i].description,
			.presets = statistics[i].presets & source->presets,
			.key = i,
		};
		if (source->offered & 1U << i) {
			gp_catalogue_add(catalogue, base, &counter);
		}
	}
	return true;
}

static bool statistics_knows(const char *name) {
	for (size_t i = 0; i < GP_LENGTH(statistics); i++) {
		if (gp_name_equals(name, statistics[i].name)) {
			return true;
		}
	}
	return false;
}

static void statistics_close(struct gp_sampler *base) {
	struct statistics_sampler *sampler = sampler_of(base);
	gp_query_ring_finish(&sampler->ring);
	free(sampler);
}

static struct gp_sampler *statistics_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *queue) {
	const struct gp_gl *gl = gp_gl_from_queue(queue);
	unsigned offered = gl ? offered_by(gl) : 0;
	struct statistics_sampler *sampler =
		offered != 0 ? calloc(1, sizeof(*sampler)) : NULL;
	if (!sampler) {
		return NULL;
	}
	struct gp_query_ring *ring = &sampler->ring;
	for (size_t i = 0; i < request->input_count; i++) {
		uint64_t key = request->inputs[i].counter->key;
		if (offered & 1U << key) {
			sampler->cells[ring->width] = request->inputs[i].cell;
			ring->targets[ring->width++] = statistics[key].target;
		}
	}
	sampler->takes_turns =
		gl->driver.statistics == GP_STATISTICS_ONE_AT_A_TIME;
	if (ring->width == 0 ||
		!gp_query_ring_init(ring, queue,
			GP_CONTAINER_OF(source, struct statistics_source, base)
				->depth)) {
		statistics_close(&sampler->base);
		return NULL;
	}
	return &sampler->base;
}

static void start_queries(struct statistics_sampler *sampler, size_t turn) {
	struct gp_query_ring *ring = &sampler->ring;
	if (sampler->game_queries > 0 || !gp_query_ring_open(ring)) {
		return;
	}
	gp_query_ring_start(ring,
		sampler->takes_turns ? 1U << turn % ring->width
				     : (1U << ring->width) - 1);
}

static void statistics_begin(struct gp_sampler *base, int64_t started_ns) {
	struct statistics_sampler *sampler = sampler_of(base);
	start_queries(sampler, sampler->turn++);
}

static void statistics_cut(struct gp_sampler *base, struct gp_frame *pass) {
	struct statistics_sampler *sampler = sampler_of(base);
	if (sampler->ring.pass) {
		gp_query_ring_close(&sampler->ring);
	} else {
		/* The frame has done no work yet. */
		gp_query_ring_end_frame(&sampler->ring, NULL);
		sampler->turn--;
		sampler->broken_turn++;
	}
	sampler->ring.pass = pass;
	start_queries(sampler, sampler->broken_turn);
}

static void statistics_end(struct gp_sampler *base, struct gp_frame *frame) {
	gp_query_ring_end_frame(&sampler_of(base)->ring, frame);
}

static bool statistics_collect(struct gp_sampler *base) {
	struct statistics_sampler *sampler = sampler_of(base);
	gp_query_ring_poll(&sampler->ring);
	for (const struct gp_query_set *set;
		(set = gp_query_ring_take(&sampler->ring));) {
		struct gp_frame *row = set->pass ? set->pass : set->frame;
		for (unsigned left = set->sound; left; left &= left - 1) {
			int i = __builtin_ctz(left);
			gp_frame_set(row, sampler->cells[i],
				gp_value_count(set->results[i]));
		}
		if (!set->ends_frame) {
			continue;
		}
		for (size_t i = 0; set->pass && i < sampler->ring.width; i++) {
			gp_sum_passes(set->frame, sampler->cells[i]);
		}
		gp_frame_release(set->frame);
	}
	return gp_query_ring_is_waiting(&sampler->ring);
}

/* Zink can count generated primitives with a statistics query too. */
static bool is_statistic(GLenum target) {
	for (size_t i = 0; i < GP_LENGTH(statistics); i++) {
		if (statistics[i].target == target) {
			return true;
		}
	}
	return target == GL_PRIMITIVES_GENERATED;
}

static void statistics_game_call(
	struct gp_sampler *base, struct gp_game_call *call) {
	if (call->kind == GP_GAME_WORKS || call->kind == GP_GAME_SUBMITS) {
		return;
	}
	struct statistics_sampler *sampler = sampler_of(base);
	if (sampler->takes_turns && call->kind == GP_GAME_CLAIMS_QUERY &&
		is_statistic(call->target)) {
		gp_query_ring_step_aside(&sampler->ring, ~0U);
		if (call->name_count > 0) {
			sampler->game_queries++;
		} else if (sampler->game_queries > 0) {
			sampler->game_queries--;
		}
	}
	gp_query_ring_game_call(&sampler->ring, call);
}

const struct gp_source_impl gp_gl_statistics_source = {
	.name = "gl_statistics",
	.any_gpu = true,
	.create = statistics_create,
	.list = statistics_list,
	.knows = statistics_knows,
	.open = statistics_open,
	.begin = statistics_begin,
	.cut = statistics_cut,
	.cut_cost = GP_CUT_COUNTS,
	.end = statistics_end,
	.collect = statistics_collect,
	.game_call = statistics_game_call,
	.close = statistics_close,
};
