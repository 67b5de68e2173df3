#ifndef GP_SHIM_OVERLAY_MESH_H
#define GP_SHIM_OVERLAY_MESH_H

#include <stddef.h>

#include "shim/overlay/figures.h"
#include "shim/overlay/font.h"

/*
 * The panel as triangles. Each rectangle carries its own 8 by 16 bitmap, since
 * a texture would need a name, and a game may pick any name for itself.
 */

#define GP_TILE_COLUMNS 8
#define GP_TILE_ROWS 16
#define GP_QUAD_VERTICES 6
#define GP_MESH_QUADS 3328

struct gp_rect {
	int x, y, width, height;
};

enum gp_quad_kind {
	GP_QUAD_TILE,
	GP_QUAD_GRAPH, /* the column whose index is in tile[0] */
};

struct gp_vertex {
	int16_t x, y; /* pixels from the panel's top left */
	int16_t u, v; /* in the tile; a graph's v is pixels from its floor */
	struct gp_paint {
		uint8_t red, green, blue, kind;
		uint8_t tile[GP_TILE_ROWS];
	} paint;
};

struct gp_mesh {
	int width, height;
	int graph_height, line_width;
	size_t vertex_count;
	struct gp_vertex vertices[GP_MESH_QUADS * GP_QUAD_VERTICES];
};

void gp_mesh_fill(
	struct gp_mesh *mesh, struct gp_rect rect, enum gp_colour colour);
void gp_mesh_fill_rounded(struct gp_mesh *mesh, struct gp_rect rect, int radius,
	enum gp_colour colour);
void gp_mesh_graph(struct gp_mesh *mesh, struct gp_rect rect);

/* Returns the x at which the text ends. */
int gp_mesh_text(struct gp_mesh *mesh, const struct gp_face *face, int x, int y,
	enum gp_colour colour, const char *text);

#endif
