#include <stdio.h>
#include <stdlib.h>

#include "counters/util/clock.h"
#include "tests/calls/work.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"

static const char vertex_shader[] = "void main() { gl_Position = position; }";

void work_on_cpu(int ms) {
	int64_t end = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) + ms * GP_NS_PER_MS;
	while (gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end) {
	}
}

GLuint large_program(int steps) {
	static _Atomic int serial;
	char *text = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&text, &size);
	require(out, "memory");
	fprintf(out, "void main() { vec4 v = gl_FragCoord + %d.0;\n", ++serial);
	for (int i = 0; i < steps; i++) {
		fprintf(out, "v = sin(v.yzwx * 1.%d + v);\n", i);
	}
	fputs("colour = v; }\n", out);
	fclose(out);
	GLuint program = scene_program(vertex_shader, text);
	free(text);
	return program;
}

void work_on_shaders(int ms) {
	int64_t end = gp_now_ns() + ms * GP_NS_PER_MS;
	while (gp_now_ns() < end) {
		glDeleteProgram(large_program(200));
	}
}

void gpu_work_issue(const struct gpu_work *work) {
	glUseProgram(work->program);
	scene_draw(work->draws);
}

static int64_t time_to_finish(const struct gpu_work *work) {
	int64_t start = gp_now_ns();
	gpu_work_issue(work);
	glFinish();
	return gp_now_ns() - start;
}

struct gpu_work gpu_work_prepare(int ms) {
	struct gpu_work work = {
		.program = scene_program(vertex_shader,
			"void main() { vec4 v = gl_FragCoord;"
			" for (int i = 0; i < 100; i++) v = sin(v.yzwx + v);"
			" colour = v; }"),
		.draws = 1,
	};
	/* Blended, so that no driver may skip the draws that are covered. */
	glEnable(GL_BLEND);
	glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
	time_to_finish(&work);
	/* The quicker of two, since a busy machine only ever adds time. */
	int64_t first = time_to_finish(&work), second = time_to_finish(&work);
	work.draws += ms * GP_NS_PER_MS / (first < second ? first : second);
	return work;
}
