#ifndef GP_SHIM_GL_SLOW_H
#define GP_SHIM_GL_SLOW_H

#include "shim/gl/objects.h"

/*
 * Makes events of the slow GL calls, just after they return. An object is
 * described from the call's arguments and from what objects.h remembers.
 */

struct gp_gl_call {
	const char *name;
	int64_t ns;
};

/* A `name` of 0 is no object. */
void gp_slow_call(struct gp_gl_call call, enum gp_event_kind kind,
	enum gp_object_type type, GLuint name);

/* The object of a draw or a dispatch is the program that is bound. */
void gp_slow_work(struct gp_gl_call call, enum gp_event_kind kind);

/* The arguments of a call that moves data. Those that it lacks are 0. */
struct gp_transfer {
	GLuint name;
	GLenum target; /* names the object if `name` does not */
	bool from_memory; /* it took the data at a pointer, or gave one */
	GLsizei width, height, depth;
	GLenum format;
	int64_t bytes;
};

void gp_slow_transfer(struct gp_gl_call call, enum gp_event_kind kind,
	enum gp_object_type type, struct gp_transfer transfer);

#endif
