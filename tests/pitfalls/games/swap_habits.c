#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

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

static jmp_buf way_out;

static void jump(void) {
	longjmp(way_out, 1);
}

/* It jumps out of two swaps after frame 5, and then uses another function. */
static void jumps_out_of_swaps(struct stage *stage) {
	PFNGLXSWAPBUFFERSMSCOMLPROC swap =
		dlsym(RTLD_DEFAULT, "glXSwapBuffersMscOML");
	const struct window *window = &stage->window;
	stage_play(stage, 5);
	for (volatile int i = 0; i < 2; i++) {
		if (setjmp(way_out) == 0) {
			swap(window->display, window->id, -1, 0,
				(int64_t)(uintptr_t)jump);
		}
	}
	stage_play(stage, 5);
}

/* Frames 1 and 7 have no context, and draw nothing. */
static void unbound_swaps(struct stage *stage) {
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

static void few_unbound_only(struct stage *stage) {
	swap_alone(stage, 3);
}

static void many_unbound_only(struct stage *stage) {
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

/* Each of these calls makes the shim ask the context something. */
static void pending_egl_error(struct stage *stage) {
	/* Looked up now, since libepoxy's first call would clear the error. */
	PFNGLTEXIMAGE2DPROC define =
		(PFNGLTEXIMAGE2DPROC)eglGetProcAddress("glTexImage2D");
	PFNGLQUERYCOUNTERPROC stamp =
		(PFNGLQUERYCOUNTERPROC)eglGetProcAddress("glQueryCounter");
	GLuint list = glGenLists(1), query = 0;
	glGenQueries(1, &query);
	eglGetError();
	for (int i = 0; i < 2; i++) {
		glNewList(list, GL_COMPILE);
		eglDestroySurface(stage->window.egl_display, EGL_NO_SURFACE);
		define(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA,
			GL_UNSIGNED_BYTE, NULL);
		stamp(query, GL_TIMESTAMP);
		printf("%#x\n", eglGetError());
		glEndList();
		stage_play(stage, 2);
	}
}

/* Needs layers/allocations.c. */
static void allocations(struct stage *stage) {
	const long *count = dlsym(RTLD_DEFAULT, "shim_allocations");
	long at_start = 0;
	for (int frame = 0; frame < 400; frame++) {
		at_start = frame == 100 ? *count : at_start;
		scene_draw(1);
		usleep(2000);
		window_swap(&stage->window);
	}
	printf("%s at the start, %ld in play\n", at_start ? "some" : "none",
		*count - at_start);
}

const struct habit swap_habits[] = {
	{"plain", plain},
	{"damage", damage},
	{"nested-damage", nested_damage},
	{"jumps-out-of-swaps", jumps_out_of_swaps},
	{"timed-swap", timed_swap},
	{"unbound-swaps", unbound_swaps},
	{"few-unbound-only", few_unbound_only},
	{"many-unbound-only", many_unbound_only},
	{"failed-swaps", failed_swaps},
	{"pending-egl-error", pending_egl_error},
	{"allocations", allocations},
	{0},
};
