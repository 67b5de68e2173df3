/*
 * scripted API FRAMES PAUSE_MS [WINDOWS]
 *
 * A game that plays the kernel's part too. Each frame it sleeps, does what the
 * file "script" has for that frame, and swaps each window. Lines are:
 *
 *	FRAME move FROM TO	FRAME remove PATH
 *	FRAME open PATH NUMBER	FRAME dup NUMBER NUMBER	FRAME close NUMBER
 *
 * Unless HURRY is set, it lets gpuprof's pollers fall asleep before it changes
 * anything, so that what they read does not depend on the machine's load.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/games/scene.h"
#include "tests/games/window.h"

static bool is_polling(const char *stat_path) {
	char line[64] = "";
	FILE *file = fopen(stat_path, "re");
	if (file) {
		fread(line, 1, sizeof(line) - 1, file);
		fclose(file);
	}
	return (strstr(line, "(gpuprof-fdinfo)") ||
		       strstr(line, "(gpuprof-sensors)")) &&
		!strstr(line, ") S ");
}

static void let_pollers_finish(void) {
	glob_t threads;
	require(glob("/proc/self/task/*/stat", 0, NULL, &threads) == 0,
		"a list of threads");
	for (size_t i = 0; i < threads.gl_pathc; i++) {
		while (is_polling(threads.gl_pathv[i])) {
			usleep(1000);
		}
	}
	globfree(&threads);
}

static bool perform(const char *verb, const char *first, const char *second) {
	if (strcmp(verb, "move") == 0) {
		return rename(first, second) == 0;
	}
	if (strcmp(verb, "remove") == 0) {
		return unlink(first) == 0;
	}
	if (strcmp(verb, "open") == 0) {
		int file = open(first, O_RDWR | O_CREAT, 0600);
		return dup2(file, atoi(second)) >= 0 && close(file) == 0;
	}
	if (strcmp(verb, "dup") == 0) {
		return dup2(atoi(first), atoi(second)) >= 0;
	}
	return strcmp(verb, "close") == 0 && close(atoi(first)) == 0;
}

static void follow_script(int frame) {
	FILE *script = fopen("script", "re");
	char line[512], verb[16], first[200], second[200];
	while (script && fgets(line, sizeof(line), script)) {
		if (atoi(line) == frame) {
			sscanf(line, "%*s %15s %199s %199s", verb, first,
				second);
			require(perform(verb, first, second), line);
		}
	}
	if (script) {
		fclose(script);
	}
}

static void swap_keeping_errors(const struct window *window) {
	/* Or libepoxy would look the swap up during the first call. */
	if (window->egl_display == EGL_NO_DISPLAY) {
		glXSwapBuffers = (__typeof__(glXSwapBuffers))glXGetProcAddress(
			(const GLubyte *)"glXSwapBuffers");
	} else {
		eglSwapBuffers = (__typeof__(eglSwapBuffers))eglGetProcAddress(
			"eglSwapBuffers");
	}
	dlopen("no-such-library.so", RTLD_LAZY);
	window_swap(window);
	require(dlerror() != NULL, "dlerror() to outlast the swap");
	require(glGetError() == GL_NO_ERROR, "no GL error");
}

int main(int argc, char *argv[]) {
	require(argc >= 4, "usage: scripted API FRAMES PAUSE_MS [WINDOWS]");
	int frames = atoi(argv[2]);
	int window_count = argc > 4 ? atoi(argv[4]) : 1;
	struct window windows[2];
	for (int i = 0; i < window_count; i++) {
		windows[i] = window_open(argv[1], 64, 64);
		scene_init();
	}
	for (int frame = 1; frame <= frames; frame++) {
		usleep(atoi(argv[3]) * 1000);
		if (!getenv("HURRY")) {
			let_pollers_finish();
		}
		follow_script(frame);
		for (int i = 0; i < window_count; i++) {
			if (window_count > 1) {
				window_make_current(&windows[i]);
			}
			scene_draw(1);
			swap_keeping_errors(&windows[i]);
		}
	}
	window_close(&windows[window_count - 1]);
	return 0;
}
