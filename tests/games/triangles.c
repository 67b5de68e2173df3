/*
 * triangles API FRAMES [PAUSE_MS [ENDING]]
 *
 * Frame n, counted from 1, makes n % 97 draw calls of one triangle each, and
 * sleeps for PAUSE_MS, or until the driver's threads and gpuprof's have caught
 * up. ENDING is "close" (the default), "exit" to leave the context current, or
 * "release" to leave it alive but not current.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/games/scene.h"
#include "tests/games/window.h"
#include "tests/steady/rest.h"

int main(int argc, char *argv[]) {
	require(argc >= 3, "usage: triangles API FRAMES [PAUSE_MS [ENDING]]");
	int frames = atoi(argv[2]);
	int pause_ms = argc > 3 ? atoi(argv[3]) : 0;
	const char *ending = argc > 4 ? argv[4] : "close";

	struct window window = window_open(argv[1], 64, 64);
	scene_init();
	for (int frame = 1; frame <= frames; frame++) {
		scene_draw(frame % 97);
		if (pause_ms > 0) {
			usleep(pause_ms * 1000);
			await_other_threads();
		}
		window_swap(&window);
	}
	require(glGetError() == GL_NO_ERROR, "no GL error");

	if (strcmp(ending, "close") == 0) {
		window_close(&window);
	} else if (strcmp(ending, "release") == 0) {
		window_release(&window);
	}
	return 0;
}
