#ifndef GP_SHIM_GL_OVERLAY_RENDERER_H
#define GP_SHIM_GL_OVERLAY_RENDERER_H

#include "shim/gl/overlay/state.h"

/* Puts images on screen in one context, which is current for every call. */
struct gp_renderer {
	struct gp_overlay_api api;
	bool prefers_blit;
	GLenum unit; /* a texture unit that games seldom use */
	GLuint first_name; /* ours count down from it; 0 to let GL choose */
	GLuint program, vertex_array;
	GLint up_location, copied_location;
	GLfloat up; /* the uniforms' values; 0 until they are set */
	bool copied;
	bool failed; /* the driver refused the shaders */
};

/* All zero is an empty one. */
struct gp_texture {
	GLuint name;
	GLuint framebuffer; /* 0 unless it is drawn by a blit */
	int width, height;
	bool copied; /* from the window, so RGBA from the bottom up */
	uint32_t version; /* for its owner */
};

/* False if this kind of context cannot draw the overlay. */
bool gp_renderer_init(struct gp_renderer *renderer, const struct gp_gl *gl);
void gp_renderer_finish(struct gp_renderer *renderer);
/* In a forked child. */
void gp_renderers_abandon(void);

void gp_texture_finish(
	struct gp_texture *texture, struct gp_renderer *renderer);

/*
 * These leave all state as it was, and return false if they could not have, and
 * so did nothing. Areas count from the window's bottom left.
 */
bool gp_texture_upload(struct gp_texture *texture, struct gp_renderer *renderer,
	const struct gp_image *image, bool srgb_window);
bool gp_texture_draw(const struct gp_texture *texture,
	struct gp_renderer *renderer, const struct gp_gl_state *state,
	struct gp_rect area);

/* Only in a context of our own, since GLES refuses some windows' formats. */
bool gp_texture_copy_window(struct gp_texture *texture,
	struct gp_renderer *renderer, struct gp_rect area, bool srgb_window);

#endif
