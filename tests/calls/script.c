/* script API SCENE: plays one of the scenes of tests/calls/script.h. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/calls/script.h"
#include "tests/games/scene.h"

struct window game_window;
static int frame = 1;

static const struct {
	const char *name;
	void (*play)(void);
} scenes[] = {
	{"draws", play_draws},
	{"routes", play_routes},
	{"programs", play_programs},
	{"pipelines", play_pipelines},
	{"old_programs", play_old_programs},
	{"textures", play_textures},
	{"buffers", play_buffers},
	{"waits", play_waits},
	{"es2", play_es2},
	{"loader", play_loader},
	{"splash", play_splash},
	{"contexts", play_contexts},
	{"short_threads", play_short_threads},
	{"fork", play_fork},
	{"jumps", play_jumps},
	{"sandbox", play_sandbox},
	{"scheduling", play_scheduling},
};

void expect_between(const char *column, double least, double most) {
	printf("%d %s %.17g %.17g\n", frame, column, least, most);
}

void expect(const char *column, double value) {
	expect_between(column, value, value);
}

void expect_some(const char *column) {
	expect_between(column, 1e-9, INFINITY);
}

void expect_empty(const char *column) {
	expect(column, NAN);
}

void swap_only(void) {
	window_swap(&game_window);
	fflush(stdout);
	frame++;
}

void next_frame(void) {
	require(glGetError() == GL_NO_ERROR, "no GL error");
	swap_only();
}

void skip_frame(void) {
	expect("anything", 0);
	next_frame();
}

GLuint plain_program(void) {
	return scene_program("void main() { gl_Position = position; }",
		"void main() { colour = vec4(1.0); }");
}

/* The first row holds all that came before it. */
static void load(void) {
	scene_init();
	scene_draw(2);
	expect("shaders_compiled", 2);
	expect_some("shader_ms");
	expect("program_switches", 1);
	expect("upload_bytes", 3 * sizeof(GLfloat[2]));
	expect_some("upload_ms");
	expect("draw_calls", 2);
	expect("programs_first_used", 1);
	expect_some("first_draw_ms");
	next_frame();
}

int main(int argc, char *argv[]) {
	require(argc == 3, "usage: script API SCENE");
	size_t scene = 0;
	while (strcmp(scenes[scene].name, argv[2]) != 0) {
		require(++scene < GP_LENGTH(scenes), "a known scene");
	}
	XInitThreads();
	game_window = window_open(argv[1], 64, 64);
	load();
	scenes[scene].play();
	next_frame();
	window_close(&game_window);
	return 0;
}
