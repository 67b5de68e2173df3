#ifndef TESTS_OVERLAY_SNAPSHOT_H
#define TESTS_OVERLAY_SNAPSHOT_H

#include "tests/games/window.h"

/* Opens a window whose pixels X keeps, even under other tests' windows. */
struct window snapshot_open(const char *api, int width, int height);

/* Writes what the X server shows in the window, as a PPM file. */
void snapshot_save(const struct window *window, const char *path);

#endif
