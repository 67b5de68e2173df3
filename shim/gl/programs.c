#include <errno.h>
#include <stdlib.h>

#include "counters/calls/tally.h"
#include "counters/util/array.h"
#include "counters/util/table.h"
#include "shim/gl/programs.h"
#include "shim/hooks/thread.h"

#define FLAG_COUNT (1U << 18)

/* The places of the GL_..._SHADER_BIT constants, with NV's mesh and task. */
#define STAGE_COUNT 8
#define COMPUTE_STAGE 5

enum name_space {
	SPACE_GLSL,
	SPACE_ASSEMBLY,
	SPACE_COUNT,
};

struct gp_pipeline {
	GLuint name;
	GLuint stages[STAGE_COUNT];
	UT_hash_handle hh;
};

/*
 * A flag for each new program of any share group, so that threads share them
 * with no lock and nothing to free. A name that is used again is linked again,
 * which is why deletions need no watching.
 */
static _Atomic uint32_t new_flags[FLAG_COUNT / 32];
static atomic_bool has_assembly; /* few games have any */

/* Drivers count names up from 1, so each group starts far from the others. */
static uint32_t flag_of(const struct gp_programs *programs,
	enum name_space space, GLuint name) {
	const uint32_t golden_section = 162013; /* of FLAG_COUNT */
	return (name +
		       (programs->share_group * SPACE_COUNT + space) *
			       golden_section) %
		FLAG_COUNT;
}

static bool is_set(uint32_t flag) {
	return atomic_load_explicit(
		       &new_flags[flag / 32], memory_order_relaxed) &
		1U << flag % 32;
}

/* False if it was clear, or another thread came first. */
static bool clear(uint32_t flag) {
	uint32_t bit = 1U << flag % 32;
	return is_set(flag) &&
		atomic_fetch_and(&new_flags[flag / 32], ~bit) & bit;
}

/* Visits the programs that `use` would run; returns how many said yes. */
static inline int count_bound(const struct gp_programs *programs,
	enum gp_use use, bool (*visit)(uint32_t flag)) {
	if (programs->program != 0) {
		return visit(flag_of(programs, SPACE_GLSL, programs->program));
	}
	int count = 0;
	for (size_t i = 0; programs->pipeline && i < STAGE_COUNT; i++) {
		GLuint name = programs->pipeline->stages[i];
		if (name != 0 &&
			(i == COMPUTE_STAGE) == (use == GP_USE_DISPATCH)) {
			count += visit(flag_of(programs, SPACE_GLSL, name));
		}
	}
	for (size_t i = 0; has_assembly && i < GP_LENGTH(programs->assembly);
		i++) {
		count += visit(flag_of(
			programs, SPACE_ASSEMBLY, programs->assembly[i]));
	}
	return count;
}

/* Only a draw turns plain draws on again: others may want to see the next. */
static void prepare_draws(const struct gp_programs *programs) {
	if (count_bound(programs, GP_USE_DRAW, is_set) > 0) {
		gp_this_thread.plain_draws = NULL;
	}
}

static void make_new(enum name_space space, GLuint name) {
	const struct gp_programs *programs = gp_this_thread.programs;
	if (programs) {
		uint32_t flag = flag_of(programs, space, name);
		if (space == SPACE_ASSEMBLY) {
			has_assembly = true;
		}
		atomic_fetch_or(&new_flags[flag / 32], 1U << flag % 32);
		prepare_draws(programs);
	}
}

void gp_programs_use(enum gp_use use) {
	struct gp_tally *tally = gp_tally_get();
	if (use == GP_USE_DISPATCH) {
		gp_tally_add(GP_TOTAL_DISPATCHES, 1);
	} else if (tally) {
		gp_tally_draw(tally);
	}
	const struct gp_programs *programs = gp_this_thread.programs;
	if (!programs) {
		gp_tally_spoil(GP_TOTAL_FIRST_USES);
		gp_tally_spoil(GP_TOTAL_FIRST_DRAW_TIME);
		return;
	}
	int first_uses = count_bound(programs, use, clear);
	if (use != GP_USE_DISPATCH) {
		gp_this_thread.plain_draws = tally;
	}
	if (first_uses == 0) {
		return;
	}
	gp_tally_add(GP_TOTAL_FIRST_USES, first_uses);
	if (use == GP_USE_IMMEDIATE_DRAW) {
		gp_tally_spoil(GP_TOTAL_FIRST_DRAW_TIME);
	} else {
		gp_tally_start(GP_TOTAL_FIRST_DRAW_TIME);
	}
}

void gp_program_time_if_new(GLuint program) {
	const struct gp_programs *programs = gp_this_thread.programs;
	if (programs && is_set(flag_of(programs, SPACE_GLSL, program))) {
		gp_tally_start(GP_TOTAL_SHADER_TIME);
	}
}

void gp_program_linked(GLuint program) {
	if (program != 0) {
		make_new(SPACE_GLSL, program);
	}
}

void gp_program_bound(GLuint program) {
	gp_tally_add(GP_TOTAL_PROGRAM_SWITCHES, 1);
	struct gp_programs *programs = gp_this_thread.programs;
	if (programs) {
		programs->program = program;
		prepare_draws(programs);
	}
}

GLuint gp_bound_assembly(GLenum target) {
	const struct gp_programs *programs = gp_this_thread.programs;
	return programs ? programs->assembly[target != GL_VERTEX_PROGRAM_ARB]
			: 0;
}

void gp_assembly_loaded(GLuint program) {
	gp_tally_add(GP_TOTAL_SHADERS_COMPILED, 1);
	make_new(SPACE_ASSEMBLY, program);
}

void gp_assembly_bound(GLenum target, GLuint program) {
	gp_tally_add(GP_TOTAL_PROGRAM_SWITCHES, 1);
	struct gp_programs *programs = gp_this_thread.programs;
	if (programs) {
		programs->assembly[target != GL_VERTEX_PROGRAM_ARB] = program;
		prepare_draws(programs);
	}
}

static struct gp_pipeline *find_pipeline(
	const struct gp_programs *programs, GLuint name) {
	struct gp_pipeline *pipeline = NULL;
	HASH_FIND(hh, programs->all_pipelines, &name, sizeof(name), pipeline);
	return pipeline;
}

static struct gp_pipeline *find_or_add_pipeline(
	struct gp_programs *programs, GLuint name) {
	struct gp_pipeline *pipeline = find_pipeline(programs, name);
	if (pipeline || name == 0) {
		return pipeline;
	}
	int game_errno = errno;
	pipeline = calloc(1, sizeof(*pipeline));
	if (pipeline) {
		pipeline->name = name;
		HASH_ADD(hh, programs->all_pipelines, name, sizeof(name),
			pipeline);
		if (!pipeline->hh.tbl) {
			free(pipeline);
			pipeline = NULL;
		}
	}
	errno = game_errno;
	return pipeline;
}

static void remove_pipeline(
	struct gp_programs *programs, struct gp_pipeline *pipeline) {
	if (programs->pipeline == pipeline) {
		programs->pipeline = NULL;
	}
	HASH_DEL(programs->all_pipelines, pipeline);
	free(pipeline);
}

GLuint gp_pipeline_name(const struct gp_pipeline *pipeline) {
	return pipeline->name;
}

void gp_pipeline_bound(GLuint name) {
	gp_tally_add(GP_TOTAL_PROGRAM_SWITCHES, 1);
	struct gp_programs *programs = gp_this_thread.programs;
	if (programs) {
		programs->pipeline = find_or_add_pipeline(programs, name);
		prepare_draws(programs);
	}
}

void gp_pipeline_changed(GLuint name, GLbitfield stages, GLuint program) {
	struct gp_programs *programs = gp_this_thread.programs;
	struct gp_pipeline *pipeline =
		programs ? find_or_add_pipeline(programs, name) : NULL;
	if (!pipeline) {
		return;
	}
	for (size_t i = 0; i < STAGE_COUNT; i++) {
		if (stages & 1U << i) {
			pipeline->stages[i] = program;
		}
	}
	prepare_draws(programs);
}

void gp_pipelines_deleted(GLsizei count, const GLuint *names) {
	struct gp_programs *programs = gp_this_thread.programs;
	for (GLsizei i = 0; programs && names && i < count; i++) {
		struct gp_pipeline *pipeline =
			find_pipeline(programs, names[i]);
		if (pipeline) {
			remove_pipeline(programs, pipeline);
		}
	}
}

void gp_programs_finish(struct gp_programs *programs) {
	while (programs->all_pipelines) {
		remove_pipeline(programs, programs->all_pipelines);
	}
}
