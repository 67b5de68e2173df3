/*
 * frames FRAMES [DRAWS [PAUSE_MS]]: the smallest game, for scripts/bench. It
 * links GLX, and draws one triangle DRAWS times a frame in a 400x400 window. It
 * prints the nanoseconds that a frame took, and the kilobytes that it holds.
 *
 * With STEADY_CLOCK set, each frame takes PAUSE_MS, or else 1 ms, by the whole
 * process's monotonic clock.
 */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/bench/steady_clock.h"

#define SIZE 400

static double now_ns(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static long resident_kib(void) {
	long kib = 0;
	FILE *file = fopen("/proc/self/smaps_rollup", "r");
	for (char line[256]; file && fgets(line, sizeof(line), file);) {
		sscanf(line, "Rss: %ld", &kib);
	}
	if (file) {
		fclose(file);
	}
	return kib;
}

int main(int argc, char *argv[]) {
	static const GLfloat triangle[] = {-0.5F, -0.5F, 0.5F, -0.5F, 0, 0.5F};
	int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, None};
	Display *display = XOpenDisplay(NULL);
	XVisualInfo *visual = display
		? glXChooseVisual(display, DefaultScreen(display), wanted)
		: NULL;
	if (argc < 2 || !visual) {
		fputs("usage: frames FRAMES [DRAWS [PAUSE_MS]], on an X display\n",
			stderr);
		return 2;
	}
	int frames = atoi(argv[1]), draws = argc > 2 ? atoi(argv[2]) : 1;
	int pause_ms = argc > 3 ? atoi(argv[3]) : 0;

	Window root = DefaultRootWindow(display);
	XSetWindowAttributes attributes = {
		.colormap = XCreateColormap(
			display, root, visual->visual, AllocNone)};
	Window window = XCreateWindow(display, root, 0, 0, SIZE, SIZE, 0,
		visual->depth, InputOutput, visual->visual,
		CWColormap | CWBorderPixel, &attributes);
	XMapWindow(display, window);
	glXMakeCurrent(
		display, window, glXCreateContext(display, visual, NULL, True));
	glBindBuffer(GL_ARRAY_BUFFER, 1);
	glBufferData(
		GL_ARRAY_BUFFER, sizeof(triangle), triangle, GL_STATIC_DRAW);
	glVertexPointer(2, GL_FLOAT, 0, NULL);
	glEnableClientState(GL_VERTEX_ARRAY);

	double started = 0;
	bool steady = getenv("STEADY_CLOCK") != NULL;
	for (int frame = 0; frame < frames; frame++) {
		glClear(GL_COLOR_BUFFER_BIT);
		for (int i = 0; i < draws; i++) {
			glDrawArrays(GL_TRIANGLES, 0, 3);
		}
		if (pause_ms > 0) {
			usleep(pause_ms * 1000);
		}
		/* The first frame starts the tool, which may wait for a time.
		 */
		if (steady && frame > 0) {
			steady_clock_step(pause_ms > 0 ? pause_ms : 1);
		}
		glXSwapBuffers(display, window);
		started = frame == frames / 10 ? now_ns() : started;
	}
	steady_clock_release();
	int timed = frames - frames / 10 - 1;
	printf("%.0f %ld\n", timed > 0 ? (now_ns() - started) / timed : 0,
		resident_kib());
	return 0;
}
