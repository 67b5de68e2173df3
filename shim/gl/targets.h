#ifndef GP_SHIM_GL_TARGETS_H
#define GP_SHIM_GL_TARGETS_H

#include "counters/gl/gl.h"
#include "counters/pass.h"

/*
 * What the game's framebuffers are made of. It is followed in the hooks, since
 * GLES cannot be asked, and asking would make a threaded driver catch up.
 */
struct gp_targets {
	GLuint draw, read; /* the bound framebuffers */
	GLuint renderbuffer; /* the bound one */
	struct gp_framebuffer *framebuffers;
	/* Its share group's textures and renderbuffers, once there are any. */
	_Atomic(struct gp_images *) images;
};

/* A texture or renderbuffer as it is allocated. */
struct gp_allocation {
	GLenum binding; /* a texture's target, or GL_RENDERBUFFER */
	GLuint name; /* 0 for the one that is bound there */
	GLint level;
	GLenum format;
	GLsizei width, height, samples;
};

struct gp_attachment {
	GLenum type; /* GL_TEXTURE or GL_RENDERBUFFER */
	GLuint name;
	GLint level, layer;
	GLenum face;
};

/* For level 0, and with its name known. */
void gp_targets_allocated(
	struct gp_targets *targets, struct gp_allocation allocation);

/* These follow the game's calls, in the thread's context if it has one. */

void gp_targets_renderbuffer_bound(GLuint name);

/* A `target` of 0 means the framebuffer called `name`. */
void gp_targets_attached(GLenum target, GLuint name, GLenum point,
	struct gp_attachment attachment);
void gp_targets_labelled(
	GLenum type, GLuint name, GLsizei length, const char *label);
void gp_targets_deleted(GLenum type, GLsizei count, const GLuint *names);

/* It changes when the framebuffer's attachments do. The window's is 0. */
uint64_t gp_targets_identify(const struct gp_targets *targets, GLuint name);

/* Fills in the shape and the label of a pass that starts as all zero. */
void gp_targets_describe(
	const struct gp_targets *targets, GLuint name, struct gp_pass *pass);

/* For a new context that shares its textures with `other`. */
void gp_targets_share(struct gp_targets *targets, struct gp_targets *other);
void gp_targets_finish(struct gp_targets *targets);

#endif
