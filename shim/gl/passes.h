#ifndef GP_SHIM_GL_PASSES_H
#define GP_SHIM_GL_PASSES_H

#include "shim/gl/targets.h"
#include "shim/session/stream.h"

/* Finds where one GL pass ends and the next begins, in a frame to break up. */

enum gp_work_kind {
	GP_WORK_DRAW,
	GP_WORK_BOUND, /* a clear or blit of the bound framebuffer */
	GP_WORK_NAMED, /* the same of one that the call names */
	GP_WORK_COPY, /* into a texture, which stays in the open pass */
	GP_WORK_DISPATCH,
	GP_WORK_MIPMAP,
};

struct gp_work {
	enum gp_work_kind kind;
	GLuint framebuffer; /* for GP_WORK_NAMED */
};

struct gp_passes {
	struct gp_stream *stream;
	const struct gp_targets *targets;

	uint64_t target; /* the open pass's, from gp_targets_identify */
	enum gp_work_kind open_kind; /* GP_WORK_BOUND for any on a target */
	bool counts_draws;
	uint32_t draws_before; /* the thread's, when the counting began */

	char object_label[GP_LABEL_SIZE]; /* of the open pass's target */
	char groups[8][GP_LABEL_SIZE]; /* the outermost debug groups */
	size_t depth;
	size_t label_depth; /* those that were open for all of its work */
	size_t least_depth; /* since its first work */
};

/* Before the work. True if it begins a pass. */
bool gp_passes_work(struct gp_passes *passes, struct gp_work work);

/* Before the thread leaves the context, whose draws it then stops counting. */
void gp_passes_pause(struct gp_passes *passes);

/* Before the swap. */
void gp_passes_end_frame(struct gp_passes *passes);

/* A negative `length` means that the text ends in a zero. */
void gp_passes_push_group(
	struct gp_passes *passes, GLsizei length, const char *text);

/* True if even a plain draw must now come to gp_passes_work. */
bool gp_passes_pop_group(struct gp_passes *passes);

#endif
