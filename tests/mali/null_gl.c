/*
 * An EGL and GLES driver that draws nothing, for machines with no GL, and with
 * fences that follow the stand-in's GPU. It aborts on a call that would harm a
 * real game. NULL_GL is one of:
 *
 *	old-mesa	a wait would hold the display's lock
 *	no-fences	there is no EGL_KHR_fence_sync
 *	bad-fences	making one fails
 *	stuck-fences	none ever passes
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/mali/null_gl.h"
#include "tests/mali/sim/work.h"

#pragma weak malisim_submit

struct fence {
	int64_t passes_ns;
	int era;
	bool flushed;
};

static _Thread_local EGLContext current;
static _Thread_local EGLint error = EGL_SUCCESS;
static atomic_int era; /* how often the display has been terminated */
static atomic_int live_fences;
static uint32_t drawn_units;
static int64_t drawn_ns;
static _Atomic int64_t gpu_idle_ns;

static bool is(const char *kind) {
	const char *setting = getenv("NULL_GL");
	return setting && strcmp(setting, kind) == 0;
}

static void require(bool condition, const char *what) {
	if (!condition) {
		fprintf(stderr, "null_gl: %s\n", what);
		abort();
	}
}

static void sleep_until(int64_t ns) {
	struct timespec until = gp_timespec(ns);
	if (ns > gp_now_ns()) {
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
	}
}

void null_gl_draw(uint32_t units, int64_t duration_ns) {
	drawn_units += units;
	drawn_ns += duration_ns;
}

EGLBoolean eglInitialize(EGLDisplay display, EGLint *major, EGLint *minor) {

	return EGL_TRUE;
}

EGLBoolean eglTerminate(EGLDisplay display) {
	era++;
	live_fences = 0;
	return EGL_TRUE;
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
	EGLContext context) {
	current = context;
	return EGL_TRUE;
}

EGLContext eglGetCurrentContext(void) {
	return current;
}

EGLDisplay eglGetCurrentDisplay(void) {
	return current ? &era : EGL_NO_DISPLAY;
}

void glBindFramebuffer(GLenum target, GLuint framebuffer) {
}

/* Each vertex is a unit of work. */
void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
	null_gl_draw((uint32_t)count, GP_NS_PER_MS);
}

static void submit(void) {
	if (drawn_units > 0) {
		gpu_idle_ns = malisim_submit(drawn_units, drawn_ns);
		drawn_units = drawn_ns = 0;
	}
}

/* Double buffered: it returns when the GPU starts on this frame. */
EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
	int64_t previous_done_ns = gpu_idle_ns;
	submit();
	sleep_until(previous_done_ns);
	return EGL_TRUE;
}

EGLint eglGetError(void) {
	EGLint last = error;
	error = EGL_SUCCESS;
	return last;
}

static const char *query_string(EGLDisplay display, EGLint name) {
	return is("no-fences") ? "" : "EGL_KHR_fence_sync";
}

static EGLSyncKHR create_sync(
	EGLDisplay display, EGLenum type, const EGLint *attributes) {
	require(current && !is("no-fences"), "a fence that cannot be made");
	if (is("bad-fences")) {
		error = EGL_BAD_MATCH;
		return EGL_NO_SYNC_KHR;
	}
	require(++live_fences <= 40, "fences leak");
	struct fence *fence = calloc(1, sizeof(*fence));
	fence->era = era;
	fence->passes_ns = is("stuck-fences") ? INT64_MAX : gpu_idle_ns;
	return fence;
}

static EGLint wait_sync(
	EGLDisplay display, EGLSyncKHR sync, EGLint flags, EGLTimeKHR timeout) {
	struct fence *fence = sync;
	require(fence->era == era, "a wait on a terminated display");
	require(timeout == 0 || !current, "a wait on the game's thread");
	require(timeout == 0 || !is("old-mesa"), "a wait that blocks swaps");
	if (current && flags & EGL_SYNC_FLUSH_COMMANDS_BIT_KHR) {
		fence->flushed = true;
	}
	int64_t passes_ns = fence->flushed ? fence->passes_ns : INT64_MAX;
	int64_t timeout_ns = gp_now_ns() + (int64_t)timeout;
	sleep_until(passes_ns < timeout_ns ? passes_ns : timeout_ns);
	require(fence->era == era, "the display was terminated during a wait");
	return passes_ns <= timeout_ns ? EGL_CONDITION_SATISFIED_KHR
				       : EGL_TIMEOUT_EXPIRED_KHR;
}

static EGLBoolean destroy_sync(EGLDisplay display, EGLSyncKHR sync) {
	struct fence *fence = sync;
	require(fence->era == era, "a fence destroyed on a terminated display");
	live_fences--;
	free(fence);
	return EGL_TRUE;
}

static const GLubyte *get_string(GLenum name) {
	const char *text = "";
	if (name == GL_RENDERER) {
		text = "GL4ES wrapper";
	} else if (name == GL_VERSION) {
		text = is("old-mesa") ? "OpenGL ES 2.0 Mesa 20.3.5"
				      : "OpenGL ES 2.0";
	}
	return (const GLubyte *)text;
}

static void get_integer(GLenum name, GLint *value) {
	*value = 0;
}

static void finish(void) {
	submit();
	if (!is("stuck-fences")) {
		sleep_until(gpu_idle_ns);
	}
}

typedef __eglMustCastToProperFunctionPointerType function;

function eglGetProcAddress(const char *name) {
	static const struct {
		const char *name;
		function address;
	} functions[] = {
		{"eglClientWaitSyncKHR", (function)wait_sync},
		{"eglCreateSyncKHR", (function)create_sync},
		{"eglDestroySyncKHR", (function)destroy_sync},
		{"eglGetError", (function)eglGetError},
		{"eglQueryString", (function)query_string},
		{"glFinish", (function)finish},
		{"glGetIntegerv", (function)get_integer},
		{"glGetString", (function)get_string},
	};
	for (size_t i = 0; i < GP_LENGTH(functions); i++) {
		if (strcmp(name, functions[i].name) == 0) {
			return functions[i].address;
		}
	}
	return NULL;
}

int glXMakeCurrent(void *display, unsigned long drawable, void *context) {
	return (int)eglMakeCurrent(&era, &era, &era, context);
}

void glXSwapBuffers(void *display, unsigned long drawable) {
	eglSwapBuffers(&era, &era);
}

void *glXGetCurrentContext(void) {
	return current;
}

function glXGetProcAddressARB(const char *name) {
	return name[0] == 'g' ? eglGetProcAddress(name) : NULL;
}
