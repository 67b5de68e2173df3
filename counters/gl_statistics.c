#include <stdlib.h>

#include "counters/catalogue.h"
#include "counters/gl_sources.h"
#include "counters/name.h"
#include "counters/query_ring.h"
#include "util/array.h"

#define EXTENSION "GL_ARB_pipeline_statistics_query"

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
};

/* Its masks have a bit for each of `targets`. */
struct statistics_sampler {
	struct gp_sampler base;
	const struct gp_game_state *game;
	PFNGLBEGINQUERYPROC begin_query;
	PFNGLENDQUERYPROC end_query;
	PFNGLGETQUERYIVPROC get_query;
	GLenum targets[GP_QUERY_RING_WIDTH];
	size_t cells[GP_QUERY_RING_WIDTH];
	unsigned active; /* our query is running */
	unsigned contested; /* the game's may be */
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
	if (gl->es ||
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
	if (!host->gl) {
		gp_status_set(status, "there is no GL context");
		return NULL;
	}
	unsigned offered = offered_by(host->gl);
	if (offered == 0) {
		gp_status_set(status, "%s has no " EXTENSION,
			host->gl->es ? "OpenGL ES" : "the driver");
		return NULL;
	}
	struct statistics_source *source = calloc(1, sizeof(*source));
	if (!source) {
		return NULL;
	}
	gp_status_set(status, EXTENSION);
	source->offered = offered;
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
			.presets = statistics[i].presets,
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

static struct gp_sampler *statistics_open(struct gp_source *source,
	const struct gp_request *request, const struct gp_gl *gl,
	const struct gp_game_state *game) {
	unsigned offered = offered_by(gl);
	struct statistics_sampler *sampler =
		offered != 0 ? calloc(1, sizeof(*sampler)) : NULL;
	if (!sampler) {
		return NULL;
	}
	size_t width = 0;
	for (size_t i = 0; i < request->input_count; i++) {
		uint64_t key = request->inputs[i].counter->key;
		if (offered & 1U << key) {
			sampler->targets[width] = statistics[key].target;
			sampler->cells[width++] = request->inputs[i].cell;
		}
	}
	sampler->game = game;
	sampler->contested = ~0U;
	sampler->begin_query = GP_GL_FUNCTION(gl, glBeginQuery);
	sampler->end_query = GP_GL_FUNCTION(gl, glEndQuery);
	sampler->get_query = GP_GL_FUNCTION(gl, glGetQueryiv);
	if (!gp_query_ring_init(&sampler->ring, gl, game, width)) {
		free(sampler);
		return NULL;
	}
	return &sampler->base;
}

static bool game_has_target(struct statistics_sampler *sampler, size_t i) {
	GLint current = 0;
	sampler->get_query(sampler->targets[i], GL_CURRENT_QUERY, &current);
	if (current == 0) {
		sampler->contested &= ~(1U << i);
	}
	return current != 0;
}

static void statistics_begin(struct gp_sampler *base) {
	struct statistics_sampler *sampler = sampler_of(base);
	struct gp_query_set *set = gp_query_ring_open(&sampler->ring);
	if (!set) {
		return;
	}
	for (size_t i = 0; i < sampler->ring.width; i++) {
		unsigned bit = 1U << i;
		if (sampler->contested & bit && game_has_target(sampler, i)) {
			continue;
		}
		sampler->begin_query(sampler->targets[i], set->names[i]);
		sampler->active |= bit;
	}
	set->sound = sampler->active;
}

static void end_queries(struct statistics_sampler *sampler, unsigned mask) {
	for (unsigned left = sampler->active & mask; left; left &= left - 1) {
		sampler->end_query(sampler->targets[__builtin_ctz(left)]);
	}
	sampler->active &= ~mask;
}

static void statistics_end(struct gp_sampler *base, struct gp_frame *frame) {
	struct statistics_sampler *sampler = sampler_of(base);
	if (sampler->ring.open) {
		end_queries(sampler, ~0U);
		gp_query_ring_submit(&sampler->ring, frame);
	}
}

static bool statistics_collect(struct gp_sampler *base) {
	struct statistics_sampler *sampler = sampler_of(base);
	gp_query_ring_poll(&sampler->ring);
	for (const struct gp_query_set *set;
		(set = gp_query_ring_take(&sampler->ring));) {
		for (unsigned left = set->sound; left; left &= left - 1) {
			int i = __builtin_ctz(left);
			gp_frame_set(set->frame, sampler->cells[i],
				gp_value_count(set->results[i]));
		}
		gp_frame_release(set->frame);
	}
	return gp_query_ring_is_waiting(&sampler->ring);
}

/* A query that ends early has missed part of the frame. */
static void step_aside(struct statistics_sampler *sampler, unsigned mask) {
	if (sampler->ring.open) {
		sampler->ring.open->sound &= ~mask;
	}
	/* Our End would be compiled into an open list, so it must wait. */
	if (!sampler->game->display_list_open) {
		end_queries(sampler, mask);
	}
}

static void cede_name(struct statistics_sampler *sampler, GLuint name) {
	for (size_t i = 0; i < sampler->ring.width; i++) {
		unsigned bit = 1U << i;
		if (sampler->active & bit &&
			sampler->ring.open->names[i] == name) {
			step_aside(sampler, bit);
			if (sampler->active & bit) {
				return;
			}
		}
	}
	gp_query_ring_cede(&sampler->ring, name);
}

static unsigned bit_of_target(
	const struct statistics_sampler *sampler, GLenum target) {
	for (size_t i = 0; i < sampler->ring.width; i++) {
		if (sampler->targets[i] == target) {
			return 1U << i;
		}
	}
	return 0;
}

static void statistics_game_call(
	struct gp_sampler *base, struct gp_game_call *call) {
	struct statistics_sampler *sampler = sampler_of(base);
	unsigned bit = bit_of_target(sampler, call->target);
	switch (call->kind) {
	case GP_GAME_CLAIMS_QUERY:
		sampler->contested |= bit;
		step_aside(sampler, bit);
		/* fall through */
	case GP_GAME_NAMES_QUERIES:
		for (size_t i = 0; i < call->name_count; i++) {
			cede_name(sampler, call->names[i]);
		}
		break;
	case GP_GAME_READ_CURRENT_QUERY:
		if (sampler->active & bit) {
			call->answer = 0;
		}
		break;
	case GP_GAME_RUNS_NEW_LIST:
		/* It may begin a query at a time when we cannot end ours. */
		step_aside(sampler, ~0U);
		break;
	case GP_GAME_ENDED_DISPLAY_LIST:
		if (sampler->game->queries_listed) {
			step_aside(sampler, ~0U);
			gp_query_ring_cede_all(&sampler->ring);
		}
		if (sampler->ring.open) {
			end_queries(sampler, ~sampler->ring.open->sound);
		}
		break;
	default:
		break;
	}
}

static void statistics_close(struct gp_sampler *base) {
	struct statistics_sampler *sampler = sampler_of(base);
	gp_query_ring_finish(&sampler->ring);
	free(sampler);
}

static void statistics_destroy(struct gp_source *base) {
	free(GP_CONTAINER_OF(base, struct statistics_source, base));
}

const struct gp_source_impl gp_gl_statistics_source = {
	.name = "gl_statistics",
	.any_gpu = true,
	.create = statistics_create,
	.list = statistics_list,
	.knows = statistics_knows,
	.open = statistics_open,
	.begin = statistics_begin,
	.end = statistics_end,
	.collect = statistics_collect,
	.game_call = statistics_game_call,
	.close = statistics_close,
	.destroy = statistics_destroy,
};
