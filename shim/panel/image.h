#ifndef GP_SHIM_PANEL_IMAGE_H
#define GP_SHIM_PANEL_IMAGE_H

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

struct gp_rect {
	int x, y, width, height;
};

/* Opaque 0xAARRGGBB pixels in sRGB, from the top left. The width is even. */
struct gp_image {
	int width, height;
	uint32_t *pixels;
};

/* Its width or height is 0 or less if they do not overlap. */
struct gp_rect gp_rect_intersect(struct gp_rect a, struct gp_rect b);

/* Rectangles must lie inside the image. Colours are 0xRRGGBB. */
void gp_image_fill(
	const struct gp_image *image, struct gp_rect rect, uint32_t colour);
void gp_image_scroll_left(
	const struct gp_image *image, struct gp_rect rect, int distance);
void gp_image_write(const struct gp_image *image, struct gp_rect clip,
	const struct gp_face *face, int x, int y, uint32_t colour,
	const char *text);

#endif
