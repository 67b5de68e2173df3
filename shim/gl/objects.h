#ifndef GP_SHIM_GL_OBJECTS_H
#define GP_SHIM_GL_OBJECTS_H

#include "counters/gl/gl.h"
#include "shim/record/event.h"

/*
 * Remembers the labels and sources that the game gives its objects, because
 * asking the driver for them could wait or fail. Names are those of the calling
 * thread's context. Everything here keeps errno.
 */

void gp_object_created(GLuint shader_or_program);
void gp_objects_deleted(
	enum gp_object_type type, GLsizei count, const GLuint *names);

/* `identifier` is KHR_debug's or EXT_debug_label's. */
void gp_object_labelled(
	GLenum identifier, GLuint name, GLsizei length, const char *label);

/* Source code as glShaderSource takes it. */
struct gp_strings {
	GLsizei count;
	const char *const *strings;
	const GLint *lengths;
};

void gp_shader_created(GLuint shader, GLenum stage);
void gp_shader_given(GLuint shader, struct gp_strings source);
void gp_shader_compiled(GLuint shader);
void gp_shader_attached(GLuint program, GLuint shader, bool attached);

/* The program's source is now that of its shaders, or else unknown. */
void gp_program_built(GLuint program, bool from_shaders);

/* For the calls that make a program straight from its source. */
void gp_program_given(enum gp_object_type type, GLuint program, GLenum stage,
	struct gp_strings source);
void gp_assembly_given(
	GLuint program, GLenum target, const char *source, GLsizei length);

/* Adds what is known of the object that has the event's `type` and `id`. */
void gp_object_describe(struct gp_pending_event *pending);

/* In a forked child. */
void gp_objects_abandon(void);

#endif
