#include <string.h>

#include "tests/events/plan.h"
#include "tests/games/window.h"

/* slow planted|flood: a game with the slow calls of plan.h. */

static void hear_error(GLenum source, GLenum type, GLuint id, GLenum severity,
	GLsizei length, const GLchar *message, const void *data) {
	require(type != GL_DEBUG_TYPE_ERROR, message);
}

int main(int argc, char *argv[]) {
	require(argc == 2, "usage: slow planted|flood");
	struct window window = window_open("glx", 32, 32);
	glDebugMessageCallback(hear_error, NULL);
	glEnable(GL_DEBUG_OUTPUT);
	bool floods = strcmp(argv[1], "flood") == 0;
	int frames = floods ? FLOOD_FRAMES : PLANTED_END * PLANTED_FRAMES;
	for (int frame = 1; frame <= frames; frame++) {
		glClear(GL_COLOR_BUFFER_BIT);
		if (floods) {
			play_flood(frame);
		} else if (frame % PLANTED_FRAMES == 0) {
			play_planted((enum planted)(frame / PLANTED_FRAMES));
		} else {
			play_quiet();
		}
		require(glGetError() == GL_NO_ERROR, "no GL error");
		window_swap(&window);
	}
	window_close(&window);
	return 0;
}
