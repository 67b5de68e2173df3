/*
 * steady FRAMES PAUSE_MS: one draw a frame in a window of 400 by 400. Has
 * callgrind count FRAMES frames, after 200 that warm it up.
 */
#include <stdlib.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#include "tests/games/scene.h"
#include "tests/games/window.h"

int main(int argc, char *argv[]) {
	require(argc == 3, "usage: steady FRAMES PAUSE_MS");
	int frames = atoi(argv[1]), pause_ms = atoi(argv[2]);
	struct window window = window_open("glx", 400, 400);
	scene_init();
	for (int frame = -200; frame < frames; frame++) {
		if (frame == 0) {
			CALLGRIND_START_INSTRUMENTATION;
		}
		glClear(GL_COLOR_BUFFER_BIT);
		scene_draw(1);
		if (pause_ms > 0) {
			usleep(pause_ms * 1000);
		}
		window_swap(&window);
	}
	CALLGRIND_STOP_INSTRUMENTATION;
	window_close(&window);
	return 0;
}
