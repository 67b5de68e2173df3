/*
 * scripted API FRAMES PAUSE_MS [WINDOWS]
 *
 * A game that plays the kernel's part too. Each frame it sleeps, does what the
 * file "script" has for that frame, and swaps each window. Lines are:
 *
 *	FRAME move FROM TO	FRAME remove PATH
 *	FRAME open PATH NUMBER	FRAME dup NUMBER NUMBER	FRAME close NUMBER
 *	FRAME usurp PATH	puts it in place of gpuprof's kernel files
 *
 * Like the kernel's, a file changes for those who have it open too. From frame
 * CHURN on, the game opens and closes a file while it pauses, and fails if the
 * number varies. It prints how many milliseconds its last window took to close.
 *
 * After a sleep it lets gpuprof's pollers finish, so that what they read does
 * not depend on the machine's load.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"
#include "tests/steady/rest.h"

static bool move_text(const char *from, const char *to) {
	char text[4096];
	int in = open(from, O_RDONLY);
	int out = open(to, O_WRONLY | O_CREAT, 0600);
	ssize_t length = read(in, text, sizeof(text));
	return length >= 0 && write(out, text, length) == length &&
		ftruncate(out, length) == 0 && close(in) == 0 &&
		close(out) == 0;
}

static bool usurp(const char *path) {
	int file = open(path, O_RDONLY);
	for (int number = 512; number < 1024; number++) {
		char link[32], target[256] = "";
		snprintf(link, sizeof(link), "/proc/self/fd/%d", number);
		if (readlink(link, target, sizeof(target) - 1) > 0 &&
			(strstr(target, "/sys/") || strstr(target, "/fd"))) {
			dup2(file, number);
		}
	}
	return close(file) == 0;
}

static bool perform(const char *verb, const char *first, const char *second) {
	if (strcmp(verb, "move") == 0) {
		return move_text(first, second);
	}
	if (strcmp(verb, "remove") == 0) {
		return truncate(first, 0) == 0 && unlink(first) == 0;
	}
	if (strcmp(verb, "usurp") == 0) {
		return usurp(first);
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

static void churn(int milliseconds) {
	int64_t until_ns = gp_now_ns() + milliseconds * GP_NS_PER_MS;
	int first = open("/dev/null", O_RDONLY);
	close(first);
	while (gp_now_ns() < until_ns) {
		int next = open("/dev/null", O_RDONLY);
		require(next == first, "the lowest free descriptor");
		close(next);
	}
}

int main(int argc, char *argv[]) {
	require(argc >= 4, "usage: scripted API FRAMES PAUSE_MS [WINDOWS]");
	int frames = atoi(argv[2]);
	int window_count = argc > 4 ? atoi(argv[4]) : 1;
	const char *churn_from = getenv("CHURN");
	struct window windows[2];
	for (int i = 0; i < window_count; i++) {
		windows[i] = window_open(argv[1], 64, 64);
		scene_init();
	}
	for (int frame = 1; frame <= frames; frame++) {
		if (churn_from && frame >= atoi(churn_from)) {
			churn(atoi(argv[3]));
		} else {
			usleep(atoi(argv[3]) * 1000);
			await_other_threads();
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
	/* The steady clock stands still while an idle context is drained. */
	if (window_count > 1) {
		usleep(atoi(argv[3]) * 1000);
	}
	int64_t closing_ns = gp_now_ns();
	window_close(&windows[window_count - 1]);
	printf("%d\n", (int)gp_ns_to_ms(gp_now_ns() - closing_ns));
	return 0;
}
