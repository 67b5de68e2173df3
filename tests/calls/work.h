#ifndef TESTS_CALLS_WORK_H
#define TESTS_CALLS_WORK_H

#include <epoxy/gl.h>

/* Kinds of work that take about as long on a fast machine as on a slow one. */

/* Runs until the thread has used this much CPU time. */
void work_on_cpu(int ms);

/* Compiles and links programs, and draws with none, for this long. */
void work_on_shaders(int ms);

/* A program like no earlier one, whose compiling grows with `steps`. */
GLuint large_program(int steps);

struct gpu_work {
	GLuint program;
	int draws;
};

/* Finds how much drawing takes `ms`. Needs scene_init's triangle. */
struct gpu_work gpu_work_prepare(int ms);

/* Leaves its program bound. */
void gpu_work_issue(const struct gpu_work *work);

#endif
