#ifndef GP_SHIM_OVERLAY_PAINTER_H
#define GP_SHIM_OVERLAY_PAINTER_H

#include "shim/overlay/program.h"
#include "shim/overlay/state.h"

/* A window's mesh, as one context holds it. */
struct gp_canvas {
	GLuint vertex_array;
	GLuint buffer;
	GLsizei vertex_count;
	uint64_t mesh_stamp;
};

/* The overlay's objects in one context, which is current for every call. */
struct gp_painter {
	struct gp_overlay_api api;
	struct gp_overlay_program program;
	bool reuses_names; /* glGenBuffers hands out deleted names again */
	bool failed; /* the driver refused the shaders */
	struct gp_overlay_view view;
	uint64_t graph_stamp;
	struct gp_canvas canvases[GP_OVERLAY_WINDOWS];
};

/* One drawing of the panel. A stamp changes whenever its data does. */
struct gp_picture {
	size_t canvas;
	struct gp_rect area; /* from the window's bottom left */
	bool srgb; /* the window encodes what is written to it */
	const struct gp_figures *figures;
	uint64_t graph_stamp;
	const struct gp_mesh *mesh; /* read only if the canvas is out of date */
	uint64_t mesh_stamp;
	int graph_height, line_width;
};

/* False if this kind of context cannot draw the overlay. */
bool gp_painter_init(struct gp_painter *painter, const struct gp_gl *gl);

/* Deletes what a share group would keep after the context has gone. */
void gp_painter_finish(struct gp_painter *painter);

/* Leaves the context in `state`. False if it drew nothing. */
bool gp_painter_draw(struct gp_painter *painter,
	const struct gp_gl_state *state, const struct gp_picture *picture);

#endif
