/*
 * fake-game FRAMES [ACTION@FRAME...]
 *
 * Frame n, counted from 1, makes n draw calls on the fake driver. Each GL error
 * is printed after the swap. The actions, before that frame's swap:
 *
 *	disjoint   prints the disjoint flag
 *	monitor    measures one more draw with a monitor, and prints the count
 *	texture    allocates one
 *	dawdle     sleeps for 20 ms
 *	debug      turns debug output on
 *	bad-enum, bad-value, bad-operation, no-memory   cause that error
 *
 * and before its draws:
 *
 *	switch     makes the other of two contexts current
 *	destroy    destroys the other
 *	freeze     waits until the file "go" exists
 *	pause      sleeps for 1.1 s
 *	quit       finishes, and terminates EGL with the context current
 */
#include <EGL/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/fakegl/fake.h"

static void use_monitor(int frame) {
	GLuint monitor = 0, record[3] = {0};
	glGenPerfMonitorsAMD(1, &monitor);
	glSelectPerfMonitorCountersAMD(monitor, GL_TRUE, 9, 1, &(GLuint){2});
	glBeginPerfMonitorAMD(monitor);
	glDrawArrays(GL_TRIANGLES, 0, 3);
	glEndPerfMonitorAMD(monitor);
	glFinish();
	glGetPerfMonitorCounterDataAMD(
		monitor, GL_PERFMON_RESULT_AMD, sizeof(record), record, NULL);
	glDeletePerfMonitorsAMD(1, &monitor);
	printf("frame %d: monitor %u\n", frame, record[2]);
}

static bool is_due(const char *argument, const char *action, int frame) {
	char due[64];
	snprintf(due, sizeof(due), "%s@%d", action, frame);
	return strcmp(argument, due) == 0;
}

static void act(const char *argument, int frame) {
	GLint value = 0;
	if (is_due(argument, "disjoint", frame)) {
		glGetIntegerv(GL_GPU_DISJOINT_EXT, &value);
		printf("frame %d: disjoint %d\n", frame, value);
	} else if (is_due(argument, "monitor", frame)) {
		use_monitor(frame);
	} else if (is_due(argument, "texture", frame)) {
		glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
	} else if (is_due(argument, "dawdle", frame)) {
		gp_sleep_ns(20 * GP_NS_PER_MS);
	} else if (is_due(argument, "debug", frame)) {
		glEnable(GL_DEBUG_OUTPUT);
	} else if (is_due(argument, "bad-enum", frame)) {
		glGetString(GL_NONE);
	} else if (is_due(argument, "bad-value", frame)) {
		glGetPerfMonitorGroupStringAMD(1000, 0, &value, NULL);
	} else if (is_due(argument, "bad-operation", frame)) {
		glQueryCounterEXT(1000, GL_TIMESTAMP_EXT);
	} else if (is_due(argument, "no-memory", frame)) {
		fake_error(GL_OUT_OF_MEMORY);
	}
}

struct game {
	EGLDisplay display;
	EGLSurface surface;
	EGLContext current, other;
};

static void switch_contexts(struct game *game) {
	EGLContext next = game->other
		?: eglCreateContext(game->display, NULL, NULL, NULL);
	game->other = game->current;
	game->current = next;
	eglMakeCurrent(game->display, game->surface, game->surface, next);
}

static void prepare(struct game *game, const char *argument, int frame) {
	if (is_due(argument, "switch", frame)) {
		switch_contexts(game);
	} else if (is_due(argument, "destroy", frame)) {
		eglDestroyContext(game->display, game->other);
	} else if (is_due(argument, "freeze", frame)) {
		while (access("go", F_OK) != 0) {
			usleep(20000);
		}
	} else if (is_due(argument, "pause", frame)) {
		usleep(1100000);
	} else if (is_due(argument, "quit", frame)) {
		glFinish();
		eglTerminate(game->display);
		exit(0);
	}
}

int main(int argc, char *argv[]) {
	EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
	eglInitialize(display, NULL, NULL);
	EGLSurface surface = eglCreateWindowSurface(display, NULL, 0, NULL);
	struct game game = {display, surface};
	switch_contexts(&game);

	for (int frame = 1; argc > 1 && frame <= atoi(argv[1]); frame++) {
		for (int i = 2; i < argc; i++) {
			prepare(&game, argv[i], frame);
		}
		for (int i = 0; i < frame; i++) {
			glDrawArrays(GL_TRIANGLES, 0, 3);
		}
		for (int i = 2; i < argc; i++) {
			act(argv[i], frame);
		}
		eglSwapBuffers(display, surface);
		GLenum error = glGetError();
		if (error != GL_NO_ERROR) {
			printf("frame %d: error 0x%x\n", frame, error);
		}
	}

	/* The GPU finishes its work while the game closes down. */
	glFinish();
	eglMakeCurrent(display, NULL, NULL, NULL);
	eglDestroyContext(display, game.current);
	eglTerminate(display);
	return 0;
}
