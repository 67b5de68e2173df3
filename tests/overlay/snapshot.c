#include <stdio.h>

#include "tests/overlay/snapshot.h"

struct window snapshot_open(const char *api, int width, int height) {
	struct window window = window_open(api, width, height);
	XChangeWindowAttributes(window.display, window.id, CWBackingStore,
		&(XSetWindowAttributes){.backing_store = WhenMapped});
	XSync(window.display, False);
	return window;
}

void snapshot_save(const struct window *window, const char *path) {
	XWindowAttributes size;
	XGetWindowAttributes(window->display, window->id, &size);
	XImage *image = XGetImage(window->display, window->id, 0, 0, size.width,
		size.height, AllPlanes, ZPixmap);
	FILE *file = fopen(path, "we");
	require(image && file, "a screenshot");
	fprintf(file, "P6 %d %d 255\n", size.width, size.height);
	for (int y = 0; y < size.height; y++) {
		for (int x = 0; x < size.width; x++) {
			unsigned long pixel = XGetPixel(image, x, y);
			for (int shift = 16; shift >= 0; shift -= 8) {
				putc_unlocked(
					(int)(pixel >> shift & 0xff), file);
			}
		}
	}
	XDestroyImage(image);
	require(fclose(file) == 0, "writing the screenshot");
}
