#ifndef GP_SHIM_GL_PASSES_H
#define GP_SHIM_GL_PASSES_H

#include "counters/gl/gl.h"
#include "counters/pass.h"

/* Finds where one GL pass ends and the next begins, in a frame to break up. */

struct gp_context;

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

/* A window's size, and the viewport that the game had when it was measured. */
struct gp_window_size {
	uintptr_t surface;
	GLint viewport[4];
	uint32_t width, height;
};

struct gp_passes {
	enum gp_work_kind open_kind; /* GP_WORK_BOUND for any on a target */
	bool counts_draws;
	uint32_t draws_before; /* the thread's, when the counting began */

	char object_label[GP_LABEL_SIZE]; /* of the open pass's target */
	char groups[8][GP_LABEL_SIZE]; /* the outermost debug groups */
	size_t depth;
	size_t label_depth; /* those that were open for all of its work */
	size_t least_depth; /* since its first work */

	struct gp_window_size windows[4];
	size_t next_window;
};

/* Before the work. True if it begins a pass. */
bool gp_passes_work(struct gp_context *context, struct gp_work work);

/* Before the thread leaves the context, whose draws it then stops counting. */
void gp_passes_pause(struct gp_context *context);

/* Before the swap of a frame that is being broken up. */
void gp_passes_end_frame(struct gp_context *context, uintptr_t surface);

/* A negative `length` means that the text ends in a zero. */
void gp_passes_push_group(GLsizei length, const char *text);
void gp_passes_pop_group(void);

#endif
