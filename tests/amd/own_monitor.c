/*
 * own-monitor API FRAMES FIRST LAST
 *
 * Frame n makes n draw calls. A monitor of SQ.9 runs from before the last draw
 * of frame FIRST until after the first of frame LAST, or the last if they are
 * one frame. Its count is printed at the end.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/amd/monitor_kit.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"

int main(int argc, char *argv[]) {
	require(argc == 5, "usage: own-monitor API FRAMES FIRST LAST");
	int frames = atoi(argv[2]), first = atoi(argv[3]), last = atoi(argv[4]);
	struct window window = window_open(argv[1], 64, 64);
	scene_init();
	GLuint monitor = 0, record[4] = {0};
	glGenPerfMonitorsAMD(1, &monitor);
	monitor_select(monitor, "SQ.9");

	for (int frame = 1; frame <= frames; frame++) {
		int ending_draw = first == last ? frame : 1;
		for (int draw = 1; draw <= frame; draw++) {
			if (frame == first && draw == frame) {
				glBeginPerfMonitorAMD(monitor);
			}
			scene_draw(1);
			if (frame == last && draw == ending_draw) {
				glEndPerfMonitorAMD(monitor);
			}
		}
		window_swap(&window);
		glFinish();
	}
	while (!monitor_is_ready(monitor)) {
		usleep(1000);
	}
	glGetPerfMonitorCounterDataAMD(
		monitor, GL_PERFMON_RESULT_AMD, sizeof(record), record, NULL);
	require(glGetError() == GL_NO_ERROR, "no GL error");
	printf("%u\n", record[2]);
	window_close(&window);
	return 0;
}
