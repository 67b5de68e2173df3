/*
 * hitches API [FRAMES]
 *
 * A steady game of about 60 frames a second and FRAMES (160) frames, with the
 * hitches of tests/calls/hitches.h planted in it. Each takes some hundreds of
 * milliseconds.
 */
#include <stdlib.h>

#include "counters/util/clock.h"
#include "tests/calls/hitches.h"
#include "tests/calls/work.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"

#define PACE_NS (15 * GP_NS_PER_MS)

struct game {
	GLint plain_program;
	struct gpu_work gpu_work;
	char *pixels;
};

static void upload(const struct game *game) {
	for (int i = 0; i < UPLOAD_COUNT; i++) {
		GLuint texture = 0;
		glGenTextures(1, &texture);
		glBindTexture(GL_TEXTURE_2D, texture);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, UPLOAD_SIDE,
			UPLOAD_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
			game->pixels);
		glDeleteTextures(1, &texture);
	}
}

static void plant(const struct game *game, int frame) {
	switch (frame) {
	case CPU_FRAME:
		work_on_cpu(HITCH_MS);
		break;
	case GPU_FRAME:
		gpu_work_issue(&game->gpu_work);
		break;
	case COMPILE_FRAME:
		work_on_shaders(HITCH_MS);
		break;
	case UPLOAD_FRAME:
		upload(game);
		break;
	case SYNC_FRAME:
		gpu_work_issue(&game->gpu_work);
		glFinish();
		break;
	case SLEEP_FRAME:
		gp_sleep_ns(HITCH_MS * GP_NS_PER_MS);
		break;
	case FIRST_DRAW_FRAME:
		glUseProgram(large_program(FIRST_DRAW_STEPS));
		scene_draw(1);
		break;
	default:
		return;
	}
	glUseProgram(game->plain_program);
}

int main(int argc, char *argv[]) {
	require(argc >= 2, "usage: hitches API [FRAMES]");
	int frames = argc > 2 ? atoi(argv[2]) : HITCHES_FRAMES;

	/* A cached shader would cost nothing in the second run. */
	setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
	struct window window = window_open(argv[1], 640, 480);
	scene_init();
	struct game game = {.pixels = calloc(1, UPLOAD_BYTES)};
	require(game.pixels, "memory");
	glGetIntegerv(GL_CURRENT_PROGRAM, &game.plain_program);
	game.gpu_work = gpu_work_prepare(HITCH_MS);
	glUseProgram(game.plain_program);

	for (int frame = 1; frame <= frames; frame++) {
		gp_sleep_ns(PACE_NS);
		glClear(GL_COLOR_BUFFER_BIT);
		scene_draw(1);
		plant(&game, frame);
		window_swap(&window);
	}
	require(glGetError() == GL_NO_ERROR, "no GL error");
	window_close(&window);
	free(game.pixels);
	return 0;
}
