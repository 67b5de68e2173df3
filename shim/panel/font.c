#include "shim/panel/font.h"
#include "util/array.h"

#define GLYPHS ('~' - ' ' + 1)

/* Smaller sizes are too coarse to enlarge. */
#define LEAST_ZOOMED_ROWS 24

/* Each size is half as wide as it is tall. */
static const uint8_t sizes[] = {12, 16, 24, 32};

static const uint8_t bitmaps[] = {
#include "shim/panel/spleen.h"
};

_Static_assert(sizeof(bitmaps) == GLYPHS * (12 + 16 + 2 * 24 + 2 * 32),
	"a font file is cut short");

struct gp_face gp_face_of_height(int height) {
	struct gp_face best = {0};
	const uint8_t *glyphs = bitmaps;
	for (size_t i = 0; i < GP_LENGTH(sizes); i++) {
		int rows = sizes[i], columns = rows / 2;
		int row_bytes = (columns + 7) / 8;
		int zoom = rows >= LEAST_ZOOMED_ROWS ? height / rows : 1;
		if (i == 0 || (rows <= height && rows * zoom >= best.height)) {
			best = (struct gp_face){glyphs, columns, rows,
				row_bytes, zoom, columns * zoom, rows * zoom};
		}
		glyphs += GLYPHS * rows * row_bytes;
	}
	return best;
}

const uint8_t *gp_face_glyph(const struct gp_face *face, char character) {
	int code = character >= ' ' && character <= '~' ? character : '?';
	return face->glyphs + (code - ' ') * face->rows * face->row_bytes;
}
