/*
 * bare-monitors FRAMES [GROUP.INDEX...]
 *
 * One draw a frame. Given counters, it also makes the least GL calls that
 * measure them in each frame, and does nothing with the results. Callgrind is
 * switched on for FRAMES frames of steady play. On its steady clock a frame
 * takes 16 ms, or 1 ms if Mesa's vblank_mode is set.
 */
#include <stdlib.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#include "tests/amd/monitor_kit.h"
#include "tests/bench/steady_clock.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"

#define RING 8
#define WARM_UP_FRAMES 200

struct ring {
	bool wanted;
	GLuint monitors[RING];
	int begun, read;
};

static void draw_frame(const struct window *window, struct ring *ring) {
	bool measuring = ring->wanted && ring->begun - ring->read < RING;
	if (measuring) {
		glBeginPerfMonitorAMD(ring->monitors[ring->begun % RING]);
	}
	scene_draw(1);
	if (measuring) {
		glEndPerfMonitorAMD(ring->monitors[ring->begun++ % RING]);
	}
	window_swap(window);
	while (ring->read < ring->begun &&
		monitor_is_ready(ring->monitors[ring->read % RING])) {
		GLuint result[1024];
		glGetPerfMonitorCounterDataAMD(
			ring->monitors[ring->read++ % RING],
			GL_PERFMON_RESULT_AMD, sizeof(result), result, NULL);
	}
}

static void play(const struct window *window, struct ring *ring, int frames) {
	int step_ms = getenv("vblank_mode") ? 1 : 16;
	for (int frame = 0; frame < frames; frame++) {
		draw_frame(window, ring);
		steady_clock_step(step_ms);
	}
	/* Lets other threads finish their work for these frames. */
	usleep(500000);
}

int main(int argc, char *argv[]) {
	require(argc >= 2, "usage: bare-monitors FRAMES [GROUP.INDEX...]");
	struct window window = window_open("glx", 400, 400);
	scene_init();
	struct ring ring = {.wanted = argc > 2};
	if (ring.wanted) {
		glGenPerfMonitorsAMD(RING, ring.monitors);
	}
	for (int i = 0; i < RING * (argc - 2); i++) {
		monitor_select(ring.monitors[i % RING], argv[2 + i / RING]);
	}

	play(&window, &ring, WARM_UP_FRAMES);
	CALLGRIND_START_INSTRUMENTATION;
	play(&window, &ring, atoi(argv[1]));
	CALLGRIND_STOP_INSTRUMENTATION;

	steady_clock_release();
	require(glGetError() == GL_NO_ERROR, "no GL error");
	window_close(&window);
	return 0;
}
