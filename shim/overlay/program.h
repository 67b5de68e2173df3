#ifndef GP_SHIM_OVERLAY_PROGRAM_H
#define GP_SHIM_OVERLAY_PROGRAM_H

#include "shim/overlay/api.h"

/* The shaders that draw a mesh. */
struct gp_overlay_program {
	GLuint name;
	GLint view_location;
	GLint graph_location;
};

/* The uniform `view`: two vec4. */
struct gp_overlay_view {
	GLfloat x_scale, y_scale; /* from pixels to clip space */
	GLfloat y_offset;
	GLfloat linear_output; /* 1 if what we write will be encoded as sRGB */
	GLfloat pixels_per_ms, graph_height, line_width;
	GLfloat unused;
};

bool gp_overlay_program_init(
	struct gp_overlay_program *program, const struct gp_overlay_api *api);

/* Points the bound vertex array at the mesh in the bound buffer. */
void gp_overlay_program_attach(const struct gp_overlay_api *api);

#endif
