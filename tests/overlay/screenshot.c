#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/overlay/screenshot.h"

/* Read from the font's own files, not from what the build made of them. */
struct font {
	int columns, rows;
	const uint8_t *glyphs;
};

struct screenshot screenshot_read(const char *path) {
	const char *file = read_file(path);
	struct screenshot shot = {0};
	cr_assert(sscanf(file, "P6 %d %d", &shot.width, &shot.height) == 2);
	const uint8_t *bytes = (const uint8_t *)strchr(file, '\n') + 1;
	shot.pixels = calloc(shot.width * shot.height, sizeof(*shot.pixels));
	for (int i = 0; i < shot.width * shot.height; i++, bytes += 3) {
		shot.pixels[i] = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
	}
	return shot;
}

struct screenshot screenshot_of(
	const char *const *argv, const char *const *env) {
	struct run game = run_profiled(
		(struct launch){argv, env, .preload = STEADY_CLOCK});
	cr_expect_null(strstr(game.err, "gpuprof:"), "%s", game.err);
	return screenshot_read("shot.ppm");
}

static bool is_colour(
	const struct screenshot *shot, int x, int y, uint32_t colour) {
	uint32_t pixel = shot->pixels[y * shot->width + x];
	for (int shift = 0; shift < 24; shift += 8) {
		if (abs((int)(pixel >> shift & 0xff) -
			    (int)(colour >> shift & 0xff)) > 1) {
			return false;
		}
	}
	return true;
}

struct box screenshot_extent(const struct screenshot *shot, uint32_t colour) {
	int left = shot->width, top = shot->height, right = 0, bottom = 0;
	for (int y = 0; y < shot->height; y++) {
		for (int x = 0; x < shot->width; x++) {
			if (is_colour(shot, x, y, colour)) {
				left = x < left ? x : left;
				top = y < top ? y : top;
				right = x >= right ? x + 1 : right;
				bottom = y + 1;
			}
		}
	}
	return bottom ? (struct box){left, top, right - left, bottom - top}
		      : (struct box){0};
}

static struct font font_of(int rows) {
	static const char *const paths[] = {SPLEEN_FILES};
	const char *name = format("-%dx%d.", rows / 2, rows);
	size_t i = 0;
	while (!strstr(paths[i], name)) {
		cr_assert(++i < GP_LENGTH(paths));
	}
	const uint8_t *file = (const uint8_t *)run(
		(struct launch){LIST("gzip", "-dcf", paths[i])})
				      .out;
	/* PSF 1 has a header of 4 bytes; PSF 2 states its own size. */
	return (struct font){
		rows / 2, rows, file + (file[0] == 0x36 ? 4 : file[8])};
}

static bool has_ink(const struct font *font, char character, int x, int y) {
	int stride = (font->columns + 7) / 8;
	return font->glyphs[(character * font->rows + y) * stride + x / 8] &
		0x80 >> x % 8;
}

static bool stands_at(const struct screenshot *shot, const struct font *font,
	const char *text, uint32_t colour, int zoom, int left, int top) {
	int width = font->columns * zoom;
	for (; *text; text++, left += width) {
		for (int y = 0; y < font->rows * zoom; y++) {
			for (int x = 0; x < width; x++) {
				if (has_ink(font, *text, x / zoom, y / zoom) !=
					is_colour(shot, left + x, top + y,
						colour)) {
					return false;
				}
			}
		}
	}
	return true;
}

bool screenshot_shows(const struct screenshot *shot, const char *text,
	uint32_t colour, int rows, int zoom) {
	struct font font = font_of(rows);
	struct box box = screenshot_extent(shot, PANEL);
	int right = box.x + box.width - (int)strlen(text) * font.columns * zoom;
	for (int y = box.y; y <= box.y + box.height - rows * zoom; y++) {
		for (int x = box.x; x <= right; x++) {
			if (stands_at(shot, &font, text, colour, zoom, x, y)) {
				return true;
			}
		}
	}
	return false;
}

size_t screenshot_changes_outside(const struct screenshot *shot,
	const struct screenshot *original, struct box box) {
	cr_assert(shot->width == original->width &&
		shot->height == original->height);
	size_t changes = 0;
	for (int i = 0; i < shot->width * shot->height; i++) {
		int x = i % shot->width - box.x, y = i / shot->width - box.y;
		bool inside =
			x >= 0 && x < box.width && y >= 0 && y < box.height;
		changes += !inside && shot->pixels[i] != original->pixels[i];
	}
	return changes;
}
