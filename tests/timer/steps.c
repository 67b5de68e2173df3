/*
 * steps API FRAMES SCRIPT...: frames take turns among the scripts, in which
 * each letter is one step.
 *
 *   d    draw a small triangle       0-3  bind the window or a texture
 *   h    draw a heavy one over all   s    sleep for 4 ms
 *   f F  glFlush, glFinish           [ ]  print the milliseconds in between
 *   ( )  the game's own GL_TIME_ELAPSED, printed in microseconds at the end
 */
#include <stdio.h>
#include <stdlib.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"

#define SIDE 192

static GLuint targets[4], queries[256], plain, heavy;
static size_t query_count;

static void make_targets(void) {
	for (size_t i = 1; i < GP_LENGTH(targets); i++) {
		GLuint texture;
		glGenTextures(1, &texture);
		glBindTexture(GL_TEXTURE_2D, texture);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA,
			GL_UNSIGNED_BYTE, NULL);
		glGenFramebuffers(1, &targets[i]);
		glBindFramebuffer(GL_FRAMEBUFFER, targets[i]);
		glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
			GL_TEXTURE_2D, texture, 0);
	}
	glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void step(char letter) {
	static int64_t started_ns;
	switch (letter) {
	case 'd':
	case 'h':
		glUseProgram(letter == 'h' ? heavy : plain);
		scene_draw(1);
		break;
	case 'f':
		glFlush();
		break;
	case 'F':
		glFinish();
		break;
	case 's':
		gp_sleep_ns(4 * GP_NS_PER_MS);
		break;
	case '[':
		started_ns = gp_now_ns();
		break;
	case ']':
		printf("%f\n", gp_ns_to_ms(gp_now_ns() - started_ns));
		break;
	case '(':
		require(query_count < GP_LENGTH(queries), "room for a query");
		glGenQueries(1, &queries[query_count]);
		glBeginQuery(GL_TIME_ELAPSED, queries[query_count++]);
		break;
	case ')':
		glEndQuery(GL_TIME_ELAPSED);
		break;
	default:
		require(letter >= '0' && letter <= '3', "a known step");
		glBindFramebuffer(GL_FRAMEBUFFER, targets[letter - '0']);
	}
}

int main(int argc, char *argv[]) {
	require(argc >= 4, "usage: steps API FRAMES SCRIPT...");
	struct window window = window_open(argv[1], SIDE, SIDE);
	scene_init();
	glGetIntegerv(GL_CURRENT_PROGRAM, (GLint *)&plain);
	heavy = scene_program(
		"void main() { gl_Position = vec4(position.xy * 9.0, 0.0, 1.0); }",
		"void main() { float x = gl_FragCoord.x + gl_FragCoord.y;"
		"for (int i = 0; i < 5; i++) x = sin(x) * 3.0;"
		"colour = vec4(x); }");
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, GL_ONE);
	make_targets();
	for (int frame = 0; frame < atoi(argv[2]); frame++) {
		for (char *at = argv[3 + frame % (argc - 3)]; *at; at++) {
			step(*at);
		}
		window_swap(&window);
	}
	for (size_t i = 0; i < query_count; i++) {
		GLuint ns = 0;
		glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &ns);
		printf("%u\n", ns / 1000);
	}
	require(glGetError() == GL_NO_ERROR, "no GL error");
	window_close(&window);
	return 0;
}
