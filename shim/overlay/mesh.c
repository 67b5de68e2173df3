#include <string.h>

#include "shim/overlay/mesh.h"
#include "util/array.h"

static struct gp_paint paint_of(enum gp_colour colour) {
	return (struct gp_paint){(uint8_t)(colour >> 16),
		(uint8_t)(colour >> 8), (uint8_t)colour, GP_QUAD_TILE};
}

static struct gp_vertex corner(struct gp_rect rect, struct gp_rect part,
	int right, int bottom, const struct gp_paint *paint) {
	return (struct gp_vertex){
		(int16_t)(rect.x + right * rect.width),
		(int16_t)(rect.y + bottom * rect.height),
		(int16_t)(part.x + right * part.width),
		(int16_t)(part.y + bottom * part.height),
		*paint,
	};
}

static void add_quad(struct gp_mesh *mesh, struct gp_rect rect,
	struct gp_rect part, const struct gp_paint *paint) {
	if (mesh->vertex_count == GP_LENGTH(mesh->vertices)) {
		return;
	}
	struct gp_vertex *quad = &mesh->vertices[mesh->vertex_count];
	mesh->vertex_count += GP_QUAD_VERTICES;
	quad[0] = corner(rect, part, 0, 0, paint);
	quad[1] = quad[4] = corner(rect, part, 0, 1, paint);
	quad[2] = quad[3] = corner(rect, part, 1, 0, paint);
	quad[5] = corner(rect, part, 1, 1, paint);
}

void gp_mesh_fill(
	struct gp_mesh *mesh, struct gp_rect rect, enum gp_colour colour) {
	struct gp_paint paint = paint_of(colour);
	memset(paint.tile, 0xff, sizeof(paint.tile));
	add_quad(mesh, rect, (struct gp_rect){1, 1, 0, 0}, &paint);
}

/* Of the row `row` from the edge, by whether pixel centres are in a circle. */
static int corner_inset(int radius, int row) {
	int inset = 0, dy = 2 * (radius - row) - 1;
	for (int dx = 2 * radius - 1; dx * dx + dy * dy > 4 * radius * radius;
		dx -= 2) {
		inset++;
	}
	return inset;
}

void gp_mesh_fill_rounded(struct gp_mesh *mesh, struct gp_rect rect, int radius,
	enum gp_colour colour) {
	int row = 0;
	for (int inset; row < radius && (inset = corner_inset(radius, row)) > 0;
		row++) {
		struct gp_rect strip = {rect.x + inset, rect.y + row,
			rect.width - 2 * inset, 1};
		gp_mesh_fill(mesh, strip, colour);
		strip.y = rect.y + rect.height - 1 - row;
		gp_mesh_fill(mesh, strip, colour);
	}
	rect.y += row;
	rect.height -= 2 * row;
	gp_mesh_fill(mesh, rect, colour);
}

void gp_mesh_graph(struct gp_mesh *mesh, struct gp_rect rect) {
	struct gp_paint paint = paint_of(GP_COLOUR_FRAME);
	paint.kind = GP_QUAD_GRAPH;
	mesh->graph_height = rect.height;
	for (int i = 0; i < GP_GRAPH_COLUMNS; i++) {
		int left = rect.width * i / GP_GRAPH_COLUMNS;
		int right = rect.width * (i + 1) / GP_GRAPH_COLUMNS;
		paint.tile[0] = (uint8_t)i;
		add_quad(mesh,
			(struct gp_rect){rect.x + left, rect.y, right - left,
				rect.height},
			(struct gp_rect){0, rect.height, 0, -rect.height},
			&paint);
	}
}

static int at_most(int value, int limit) {
	return value < limit ? value : limit;
}

/* The part of a glyph that starts at (`left`, `top`) in its bitmap. */
static void add_tile(struct gp_mesh *mesh, const struct gp_face *face, int x,
	int y, const uint8_t *glyph, int left, int top, struct gp_paint paint) {
	int columns = at_most(face->columns - left, GP_TILE_COLUMNS);
	int rows = at_most(face->rows - top, GP_TILE_ROWS);
	int stride = face->row_bytes, zoom = face->zoom;
	const uint8_t *bits = glyph + top * stride + left / GP_TILE_COLUMNS;
	unsigned ink = 0;
	for (int row = 0; row < rows; row++) {
		paint.tile[row] = bits[row * stride];
		ink |= paint.tile[row];
	}
	if (ink != 0) {
		add_quad(mesh,
			(struct gp_rect){x + left * zoom, y + top * zoom,
				columns * zoom, rows * zoom},
			(struct gp_rect){0, 0, columns, rows}, &paint);
	}
}

int gp_mesh_text(struct gp_mesh *mesh, const struct gp_face *face, int x, int y,
	enum gp_colour colour, const char *text) {
	struct gp_paint paint = paint_of(colour);
	for (; *text; text++, x += face->width) {
		const uint8_t *glyph = gp_face_glyph(face, *text);
		for (int top = 0; top < face->rows; top += GP_TILE_ROWS) {
			for (int left = 0; left < face->columns;
				left += GP_TILE_COLUMNS) {
				add_tile(mesh, face, x, y, glyph, left, top,
					paint);
			}
		}
	}
	return x;
}
