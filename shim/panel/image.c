#include <stddef.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

#include "shim/panel/image.h"

#define OPAQUE UINT32_C(0xff000000)

/* From this width on, libc fills a row faster than a loop does. */
#define WIDE_PIXELS 8

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemset fills pixels");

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
		const uint8_t *glyph = gp_face_glyph(face, *text);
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
