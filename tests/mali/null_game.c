/*
 * null_game FRAMES CPU_MS [GPU_MS [QUIRK]]
 *
 * A game on null_gl.c. Each frame sleeps for CPU_MS. Unless GPU_MS is 0, frame
 * n also gives the GPU 16 * (n % 4 + 1) units of work that take that long.
 * Halfway through, QUIRK "close" closes all descriptors, "fork" forks a child
 * that plays on too, and "restart" terminates EGL and starts it again. QUIRK
 * "windows" takes turns on two contexts, "ease" adds five slow frames at the
 * end, "glx" plays through GLX, and "time" prints the median swap in
 * nanoseconds. With "passes", frame n has three of 1, 2 and n units.
 */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/mali/null_gl.h"

#define SLOW_FRAME_NS (300 * GP_NS_PER_MS)

static char display, surfaces[2], contexts[2];

static void bind(int window) {
	eglMakeCurrent(&display, &surfaces[window], &surfaces[window],
		&contexts[window]);
}

static void start(void) {
	eglInitialize(&display, NULL, NULL);
	bind(0);
}

static void stop(void) {
	eglMakeCurrent(
		&display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglTerminate(&display);
}

static void halfway(const char *quirk) {
	if (strcmp(quirk, "close") == 0) {
		for (int descriptor = 3; descriptor < 1024; descriptor++) {
			close(descriptor);
		}
	} else if (strcmp(quirk, "fork") == 0 && fork() == 0) {
		setenv("GPUPROF_OUTPUT", "child.csv", 1);
	} else if (strcmp(quirk, "restart") == 0) {
		stop();
		start();
	}
}

static void draw_passes(int frame) {
	const GLsizei units[] = {1, 2, frame};
	for (GLuint i = 0; i < 3; i++) {
		glBindFramebuffer(GL_FRAMEBUFFER, 2 - i);
		glDrawArrays(GL_POINTS, 0, units[i]);
	}
}

static int compare_times(const void *a, const void *b) {
	const int64_t *first = a, *second = b;
	return (*first > *second) - (*first < *second);
}

int main(int argc, char *argv[]) {
	if (argc < 3) {
		return 2;
	}
	int frames = atoi(argv[1]);
	int64_t cpu_ns = atoi(argv[2]) * GP_NS_PER_MS;
	int64_t gpu_ns = argc > 3 ? atoi(argv[3]) * GP_NS_PER_MS : 0;
	const char *quirk = argc > 4 ? argv[4] : "";
	int windows = strcmp(quirk, "windows") == 0 ? 2 : 1;
	int busy_frames = frames;
	frames += strcmp(quirk, "ease") == 0 ? 5 : 0;
	int64_t *swap_ns = calloc(frames, sizeof(*swap_ns));

	bool glx = strcmp(quirk, "glx") == 0;
	if (glx) {
		glXMakeCurrent(&display, 1, &contexts[0]);
	} else {
		start();
	}
	for (int frame = 1; frame <= frames; frame++) {
		if (windows > 1) {
			bind(frame % windows);
		}
		gp_sleep_ns(frame > busy_frames ? SLOW_FRAME_NS : cpu_ns);
		if (gpu_ns > 0) {
			null_gl_draw(16 * (frame % 4 + 1), gpu_ns);
		}
		if (strcmp(quirk, "passes") == 0) {
			draw_passes(frame);
		}
		int64_t called_ns = gp_now_ns();
		if (glx) {
			glXSwapBuffers(&display, 1);
		} else {
			eglSwapBuffers(&display, &surfaces[frame % windows]);
		}
		swap_ns[frame - 1] = gp_now_ns() - called_ns;
		if (eglGetError() != EGL_SUCCESS) {
			return 1;
		}
		if (frame == frames / 2) {
			halfway(quirk);
		}
	}
	/* With the context still current, as many games leave it. */
	if (!glx) {
		eglTerminate(&display);
	}

	if (strcmp(quirk, "time") == 0) {
		qsort(swap_ns, frames, sizeof(*swap_ns), compare_times);
		printf("%lld\n", (long long)swap_ns[frames / 2]);
	}
	free(swap_ns);
	int child_status = 0;
	wait(&child_status);
	return child_status != 0;
}
