#ifndef GP_SHIM_PANEL_FONT_H
#define GP_SHIM_PANEL_FONT_H

#include <stdint.h>

/* One size of Spleen (see LICENSE.spleen), enlarged a whole number of times. */
struct gp_face {
	const uint8_t *glyphs;
	int columns, rows; /* of a glyph's bitmap */
	int row_bytes;
	int zoom;
	int width, height; /* of a character on screen */
};

/* The tallest face of at most `height` pixels, or else the smallest. */
struct gp_face gp_face_of_height(int height);

/* Rows from the top, leftmost pixel in the highest bit. ASCII, or else '?'. */
const uint8_t *gp_face_glyph(const struct gp_face *face, char character);

#endif
