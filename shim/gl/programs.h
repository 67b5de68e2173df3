#ifndef GP_SHIM_GL_PROGRAMS_H
#define GP_SHIM_GL_PROGRAMS_H

#include "counters/gl/gl.h"

/*
 * Follows which programs are bound, and which are new: linked, but not yet
 * drawn with. The work is done when they are bound, to keep it out of draws.
 */

/* A context's. All zero is that of a new context. */
struct gp_programs {
	uint32_t share_group; /* 0 for contexts that were made unseen */
	GLuint program;
	GLuint assembly[2]; /* vertex, fragment */
	struct gp_pipeline *pipeline;
	struct gp_pipeline *all_pipelines;
};

void gp_programs_finish(struct gp_programs *programs);

/* The rest are about the calling thread's context. */

/* Starts GP_TOTAL_SHADER_TIME if the program is new. */
void gp_program_time_if_new(GLuint program);
void gp_program_linked(GLuint program);
void gp_program_bound(GLuint program);

/* GL_ARB_vertex_program and its kin. */
GLuint gp_bound_assembly(GLenum target);
void gp_assembly_loaded(GLuint program);
void gp_assembly_bound(GLenum target, GLuint program);

GLuint gp_pipeline_name(const struct gp_pipeline *pipeline);
void gp_pipeline_bound(GLuint name);
void gp_pipeline_changed(GLuint name, GLbitfield stages, GLuint program);
void gp_pipelines_deleted(GLsizei count, const GLuint *names);

enum gp_use {
	GP_USE_DRAW,
	GP_USE_IMMEDIATE_DRAW, /* reaches the driver in some later call */
	GP_USE_DISPATCH,
};

/* Counts the call. For a first use, it starts GP_TOTAL_FIRST_DRAW_TIME. */
void gp_programs_use(enum gp_use use);

#endif
