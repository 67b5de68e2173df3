#include <stddef.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

#include "counters/util/array.h"
#include "shim/panel/image.h"

#define OPAQUE UINT32_C(0xff000000)

/* From this width on, libc fills a row faster than a loop does. */
#define WIDE_PIXELS 8

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemset fills pixels");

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

/* Rows from the top, leftmost pixel in the highest bit. ASCII, or else '?'. */
static const uint8_t *glyph_of(const struct gp_face *face, char character) {
	int code = character >= ' ' && character <= '~' ? character : '?';
	return face->glyphs + (code - ' ') * face->rows * face->row_bytes;
}

struct gp_rect gp_rect_intersect(struct gp_rect a, struct gp_rect b) {
	int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
	return (struct gp_rect){
		.x = x,
		.y = y,
		.width = MIN(a.x + a.width, b.x + b.width) - x,
		.height = MIN(a.y + a.height, b.y + b.height) - y,
	};
}

static uint32_t *pixel_at(const struct gp_image *image, int x, int y) {
	return image->pixels + (ptrdiff_t)y * image->width + x;
}

void gp_image_fill(
	const struct gp_image *image, struct gp_rect rect, uint32_t colour) {
	int stride = image->width;
	uint32_t *row = pixel_at(image, rect.x, rect.y);
	colour |= OPAQUE;
	if (rect.width >= WIDE_PIXELS) {
		for (int y = 0; y < rect.height; y++, row += stride) {
			wmemset((wchar_t *)row, (wchar_t)colour,
				(size_t)rect.width);
		}
		return;
	}
	for (int x = 0; x < rect.width; x++) {
		for (ptrdiff_t y = 0; y < rect.height; y++) {
			row[y * stride + x] = colour;
		}
	}
}

void gp_image_scroll_left(
	const struct gp_image *image, struct gp_rect rect, int distance) {
	for (int y = rect.y; y < rect.y + rect.height; y++) {
		uint32_t *row = pixel_at(image, rect.x, y);
		memmove(row, row + distance,
			(size_t)(rect.width - distance) * sizeof(*row));
	}
}

void gp_image_write(const struct gp_image *image, struct gp_rect clip,
	const struct gp_face *face, int x, int y, uint32_t colour,
	const char *text) {
	for (; *text; text++, x += face->width) {
		struct gp_rect part = gp_rect_intersect(clip,
			(struct gp_rect){x, y, face->width, face->height});
		const uint8_t *glyph = glyph_of(face, *text);
		for (int i = 0; part.width > 0 && i < part.height; i++) {
			int row = (part.y - y + i) / face->zoom;
			const uint8_t *bytes = glyph + row * face->row_bytes;
			unsigned bits = (unsigned)bytes[0] << 8 |
				(face->row_bytes > 1 ? bytes[1] : 0);
			uint32_t *out = pixel_at(image, part.x, part.y + i);
			for (int j = 0; bits != 0 && j < part.width; j++) {
				int column = (part.x - x + j) / face->zoom;
				if (bits & 0x8000U >> column) {
					out[j] = colour | OPAQUE;
				}
			}
		}
	}
}
