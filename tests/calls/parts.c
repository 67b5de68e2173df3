/*
 * parts STEP...
 *
 * Plays each step in turn. A step is FRAMES:WORK, or FRAMES:WORK+WORK for two
 * kinds of work in each frame. For each frame it prints what the last work took
 * by the kernel's account, in ms: without the time spent waiting for a core,
 * and on a core alone.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/calls/work.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"

enum {
	SIDE = 256,
	WORK_MS = 30,
	CAP_FPS = 10,
	UPLOAD_SIDE = 2048,
	SMALL_SIDE = 64, /* 16 KB */
};

static struct {
	struct window window;
	GLint plain_program;
	int program_steps;
	GLuint large_program, framebuffer, target, large_texture, small_texture;
	struct gpu_work gpu_work;
	char *pixels;
	int64_t due_ns;
	bool swapped;
} game;

static int64_t own_time_ns(void) {
	char text[80] = "";
	FILE *file = fopen("/proc/thread-self/schedstat", "r");
	require(file && fgets(text, sizeof(text), file), "schedstat");
	int64_t now_ns = gp_now_ns();
	fclose(file);
	return now_ns - strtoll(strchr(text, ' '), NULL, 10);
}

static void think(void) {
	work_on_cpu(WORK_MS);
}

static void nap(void) {
	gp_sleep_ns(2 * GP_NS_PER_MS);
}

static void sleep_long(void) {
	gp_sleep_ns(WORK_MS * GP_NS_PER_MS);
}

static void hold_rate(void) {
	int64_t now_ns = gp_now_ns();
	game.due_ns += GP_NS_PER_S / CAP_FPS;
	game.due_ns = game.due_ns > now_ns ? game.due_ns : now_ns;
	gp_sleep_ns(game.due_ns - now_ns);
}

/* Many triangles that cover nothing, so that the work is all in the calls. */
static void draw(void) {
	glEnable(GL_RASTERIZER_DISCARD);
	int64_t end_ns = gp_now_ns() + WORK_MS * GP_NS_PER_MS;
	while (gp_now_ns() < end_ns) {
		glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 200);
	}
	glDisable(GL_RASTERIZER_DISCARD);
}

static void compile(void) {
	glDeleteProgram(large_program(400));
}

static void use_new_program(void) {
	game.large_program = large_program(game.program_steps);
	glUseProgram(game.large_program);
	scene_draw(1);
}

/* Drivers build the alpha test into the shader. */
static void change_state(void) {
	glUseProgram(game.large_program);
	glEnable(GL_ALPHA_TEST);
	glAlphaFunc(GL_GREATER, 0.5F);
	scene_draw(1);
	glDisable(GL_ALPHA_TEST);
}

static void fill(GLuint texture, int side) {
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA,
		GL_UNSIGNED_BYTE, game.pixels);
}

static void upload(void) {
	int64_t end_ns = gp_now_ns() + WORK_MS * GP_NS_PER_MS;
	while (gp_now_ns() < end_ns) {
		fill(game.large_texture, UPLOAD_SIDE);
	}
}

/* The copy makes the texture busy, so that the update must wait its turn. */
static void update_small_texture(void) {
	glBindTexture(GL_TEXTURE_2D, game.small_texture);
	glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
	fill(game.small_texture, SMALL_SIDE);
}

static void finish(void) {
	gpu_work_issue(&game.gpu_work);
	glFinish();
}

static void shade(void) {
	gpu_work_issue(&game.gpu_work);
	window_swap(&game.window);
	game.swapped = true;
}

/* llvmpipe waits for this in a later call, and not in the swap. */
static void shade_a_texture(void) {
	glBindFramebuffer(GL_FRAMEBUFFER, game.framebuffer);
	gpu_work_issue(&game.gpu_work);
	glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
	glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE,
		GL_COLOR_BUFFER_BIT, GL_NEAREST);
	glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static const struct work {
	const char *name;
	void (*run)(void);
} works[] = {
	{"think", think},
	{"nap", nap},
	{"sleep", sleep_long},
	{"cap", hold_rate},
	{"draw", draw},
	{"compile", compile},
	{"new", use_new_program},
	{"state", change_state},
	{"upload", upload},
	{"update", update_small_texture},
	{"finish", finish},
	{"shade", shade},
	{"texture", shade_a_texture},
};

static const struct work *find_work(const char *name) {
	size_t length = strcspn(name, "+"), i = 0;
	while (strlen(works[i].name) != length ||
		strncmp(works[i].name, name, length) != 0) {
		i++;
		require(i < GP_LENGTH(works), "a known work");
	}
	return &works[i];
}

static void play_frame(const char *names) {
	glUseProgram(game.plain_program);
	glClear(GL_COLOR_BUFFER_BIT);
	scene_draw(1);
	game.swapped = false;
	int64_t took_ns = 0, ran_ns = 0;
	for (const char *mark = names; mark; mark = strchr(mark + 1, '+')) {
		int64_t start_ns = own_time_ns();
		int64_t start_cpu_ns = gp_thread_cpu_ns(0);
		find_work(mark + 1)->run();
		ran_ns = gp_thread_cpu_ns(0) - start_cpu_ns;
		took_ns = own_time_ns() - start_ns;
	}
	if (!game.swapped) {
		window_swap(&game.window);
	}
	printf("%.3f,%.3f\n", gp_ns_to_ms(took_ns), gp_ns_to_ms(ran_ns));
}

static GLuint new_texture(int side) {
	GLuint texture = 0;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA,
		GL_UNSIGNED_BYTE, game.pixels);
	return texture;
}

int main(int argc, char *argv[]) {
	/* A cached shader would cost nothing in the second run. */
	setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
	game.window = window_open("glx", SIDE, SIDE);
	scene_init();
	glGetIntegerv(GL_CURRENT_PROGRAM, &game.plain_program);
	game.pixels = calloc((size_t)UPLOAD_SIDE * UPLOAD_SIDE, 4);
	require(game.pixels, "memory");
	game.large_texture = new_texture(UPLOAD_SIDE);
	game.small_texture = new_texture(SMALL_SIDE);
	game.target = new_texture(SIDE);
	glGenFramebuffers(1, &game.framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, game.framebuffer);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
		GL_TEXTURE_2D, game.target, 0);
	glBindFramebuffer(GL_FRAMEBUFFER, 0);
	/* libepoxy's first call of a function makes a threaded driver wait. */
	glDisable(GL_ALPHA_TEST);
	/* Either way, a compile takes some hundreds of milliseconds. */
	game.program_steps =
		strstr((const char *)glGetString(GL_RENDERER), "llvmpipe")
		? 45
		: 400;
	game.gpu_work = gpu_work_prepare(WORK_MS);

	puts("ms,cpu_ms");
	for (int i = 1; i < argc; i++) {
		char *names = NULL;
		long frames = strtol(argv[i], &names, 10);
		require(*names == ':', "usage: parts FRAMES:WORK[+WORK]...");
		for (long frame = 0; frame < frames; frame++) {
			play_frame(names);
		}
	}
	require(glGetError() == GL_NO_ERROR, "no GL error");
	window_close(&game.window);
	free(game.pixels);
	return 0;
}
