#ifndef TESTS_OVERLAY_SCREENSHOT_H
#define TESTS_OVERLAY_SCREENSHOT_H

#include <stdint.h>

#include "tests/support/run.h"

#define PAINTED BUILD_DIR "/tests/overlay/painted"
#define PARTIAL BUILD_DIR "/tests/overlay/partial"
#define EGL_SPY BUILD_DIR "/tests/overlay/libegl_spy.so"
#define OVERLAY_ON "GPUPROF_OVERLAY=1"

/* The report's colours, which the panel shares. */
#define PANEL 0x161b24
#define TEXT 0xe6eaf2
#define QUIET 0x8f9bb0

struct screenshot {
	int width, height;
	uint32_t *pixels; /* 0xRRGGBB, from the top left */
};

struct box {
	int x, y, width, height;
};

struct screenshot screenshot_read(const char *path);

/* Runs tests/overlay/painted on the steady clock, expecting no message. */
struct screenshot screenshot_of(
	const char *const *argv, const char *const *env);

/* These match a colour to within one step in each channel. */

/* The smallest box around the pixels of a colour; all 0 if there are none. */
struct box screenshot_extent(const struct screenshot *shot, uint32_t colour);

/* Whether `text` stands there, pixel for pixel, in Spleen of `rows` rows. */
bool screenshot_shows(const struct screenshot *shot, const char *text,
	uint32_t colour, int rows, int zoom);

size_t screenshot_changes_outside(const struct screenshot *shot,
	const struct screenshot *original, struct box box);

#endif
