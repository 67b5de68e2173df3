/* EGL with one display, one surface and two contexts. */
#include <EGL/egl.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/fakegl/fake.h"

static char display, surface, contexts[2];
static size_t context_count;

EGLDisplay eglGetDisplay(EGLNativeDisplayType native) {
	return &display;
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor) {
	return EGL_TRUE;
}

EGLBoolean eglTerminate(EGLDisplay dpy) {
	fake_expect(!fake.context || !fake.end_queued,
		"terminated with work queued");
	return EGL_TRUE;
}

EGLint eglGetError(void) {
	return EGL_SUCCESS;
}

const char *eglQueryString(EGLDisplay dpy, EGLint name) {
	return name == EGL_VERSION ? "1.4" : "";
}

EGLenum eglQueryAPI(void) {
	return EGL_OPENGL_ES_API;
}

EGLSurface eglCreateWindowSurface(EGLDisplay dpy, EGLConfig config,
	EGLNativeWindowType window, const EGLint *attributes) {
	return &surface;
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share,
	const EGLint *attributes) {
	fake_expect(context_count < GP_LENGTH(contexts), "too many contexts");
	return &contexts[context_count++];
}

EGLBoolean eglDestroyContext(EGLDisplay dpy, EGLContext ctx) {
	fake_delete_monitors_of(ctx);
	return EGL_TRUE;
}

EGLBoolean eglMakeCurrent(
	EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
	fake.context = ctx;
	return EGL_TRUE;
}

EGLContext eglGetCurrentContext(void) {
	return fake.context;
}

EGLDisplay eglGetCurrentDisplay(void) {
	return fake.context ? &display : EGL_NO_DISPLAY;
}

EGLSurface eglGetCurrentSurface(EGLint which) {
	return fake.context ? &surface : EGL_NO_SURFACE;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface drawable) {
	unsigned lag = fake_setting("FAKEGL_LAG", 0);
	if (fake.frame > fake.finished_frame + lag) {
		fake.finished_frame = fake.frame - lag;
	}
	fake.frame++;
	return EGL_TRUE;
}

#define ENTRY(name) {#name, (__eglMustCastToProperFunctionPointerType)name}

static const struct {
	const char *name;
	__eglMustCastToProperFunctionPointerType function;
} entries[] = {
	ENTRY(eglGetCurrentContext),
	ENTRY(eglGetCurrentDisplay),
	ENTRY(eglGetCurrentSurface),
	ENTRY(eglGetError),
	ENTRY(eglMakeCurrent),
	ENTRY(eglQueryAPI),
	ENTRY(eglQueryString),
	ENTRY(eglSwapBuffers),
	ENTRY(glClientWaitSync),
	ENTRY(glDeleteSync),
	ENTRY(glDisable),
	ENTRY(glDrawArrays),
	ENTRY(glEnable),
	ENTRY(glFenceSync),
	ENTRY(glFinish),
	ENTRY(glFlush),
	ENTRY(glGetError),
	ENTRY(glGetInteger64v),
	ENTRY(glGetIntegerv),
	ENTRY(glGetString),
	ENTRY(glIsEnabled),

	ENTRY(glDeleteQueriesEXT),
	ENTRY(glGenQueriesEXT),
	ENTRY(glGetQueryObjectui64vEXT),
	ENTRY(glGetQueryObjectuivEXT),
	ENTRY(glGetQueryivEXT),
	ENTRY(glQueryCounterEXT),

	ENTRY(glBeginPerfMonitorAMD),
	ENTRY(glDeletePerfMonitorsAMD),
	ENTRY(glEndPerfMonitorAMD),
	ENTRY(glGenPerfMonitorsAMD),
	ENTRY(glGetPerfMonitorCounterDataAMD),
	ENTRY(glGetPerfMonitorCounterInfoAMD),
	ENTRY(glGetPerfMonitorCounterStringAMD),
	ENTRY(glGetPerfMonitorCountersAMD),
	ENTRY(glGetPerfMonitorGroupStringAMD),
	ENTRY(glGetPerfMonitorGroupsAMD),
	ENTRY(glSelectPerfMonitorCountersAMD),
};

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
	for (size_t i = 0; i < GP_LENGTH(entries); i++) {
		if (strcmp(entries[i].name, name) == 0) {
			return entries[i].function;
		}
	}
	return NULL;
}
