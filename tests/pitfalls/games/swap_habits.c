#include <dlfcn.h>
#include <stdio.h>

#include "tests/pitfalls/games/habits.h"

static void plain(struct stage *stage) {
	stage_play(stage, 10);
	printf("error %#x\n", glGetError());
	window_close(&stage->window);
}

static void swap_with_damage(
	struct stage *stage, PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap) {
	for (int i = 0; i < 5; i++) {
		stage_draw(stage);
		require(swap(stage->window.egl_display,
				stage->window.egl_surface,
				(EGLint[]){0, 0, 8, 8}, 1),
			"the swap");
	}
}

static void damage(struct stage *stage) {
	swap_with_damage(stage,
		(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)eglGetProcAddress(
			"eglSwapBuffersWithDamageEXT"));
	swap_with_damage(stage,
		(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)eglGetProcAddress(
			"eglSwapBuffersWithDamageKHR"));
}

/* This and the next one need layers/driver.c. */
static void nested_damage(struct stage *stage) {
	swap_with_damage(
		stage, dlsym(RTLD_DEFAULT, "eglSwapBuffersWithDamageKHR"));
	stage_play(stage, 5);
}

static void timed_swap(struct stage *stage) {
	PFNGLXSWAPBUFFERSMSCOMLPROC swap =
		dlsym(RTLD_DEFAULT, "glXSwapBuffersMscOML");
	const struct window *window = &stage->window;
	for (int i = 0; i < 10; i++) {
		stage_draw(stage);
		require(swap(window->display, window->id, 0, 0, 0) == 1,
			"the swap");
	}
	require(swap(window->display, window->id, -1, 0, 0) == -1, "a refusal");
}

/* Frames 1 and 7 have no context, and draw nothing. */
static void stray_swaps(struct stage *stage) {
	for (int i = 0; i < 2; i++) {
		window_release(&stage->window);
		stage->frame++;
		window_swap(&stage->window);
		window_make_current(&stage->window);
		stage_play(stage, 5);
	}
}

static void swap_alone(struct stage *stage, int frames) {
	window_release(&stage->window);
	for (int i = 0; i < frames; i++) {
		window_swap(&stage->window);
	}
}

static void few_strays_only(struct stage *stage) {
	swap_alone(stage, 3);
}

static void many_strays_only(struct stage *stage) {
	swap_alone(stage, 100);
}

static void failed_swaps(struct stage *stage) {
	const struct window *window = &stage->window;
	stage_play(stage, 5);
	EGLBoolean swapped =
		eglSwapBuffers(window->egl_display, EGL_NO_SURFACE);
	printf("no surface: %u, %#x\n", swapped, eglGetError());
	window_release(window);
	swapped = eglSwapBuffers(window->egl_display, window->egl_surface);
	printf("no context: %u, %#x\n", swapped, eglGetError());
	window_make_current(window);
	EGLBoolean bound = eglMakeCurrent(window->egl_display, EGL_NO_SURFACE,
		EGL_NO_SURFACE, (EGLContext)stage);
	printf("bad context: %u, %#x\n", bound, eglGetError());
	stage_play(stage, 5);
}

const struct habit swap_habits[] = {
	{"plain", plain},
	{"damage", damage},
	{"nested-damage", nested_damage},
	{"timed-swap", timed_swap},
	{"stray-swaps", stray_swaps},
	{"few-strays-only", few_strays_only},
	{"many-strays-only", many_strays_only},
	{"failed-swaps", failed_swaps},
	{0},
};
