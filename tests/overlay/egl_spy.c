/*
 * Stands in for the damage extensions, which software EGL lacks, and prints
 * the rectangles that it is given. Its back buffers are two frames old.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static void print(const char *call, const EGLint *rects, EGLint count) {
	printf("%s", call);
	for (EGLint i = 0; i < 4 * count; i++) {
		printf(" %d", rects[i]);
	}
	printf("\n");
}

EGLBoolean eglSetDamageRegionKHR(
	EGLDisplay display, EGLSurface surface, EGLint *rects, EGLint count) {
	print("region", rects, count);
	return EGL_TRUE;
}

EGLBoolean eglSwapBuffersWithDamageKHR(
	EGLDisplay display, EGLSurface surface, EGLint *rects, EGLint count) {
	print("swap", rects, count);
	return NEXT(eglSwapBuffers)(display, surface);
}

EGLBoolean eglQuerySurface(
	EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value) {
	if (name != EGL_BUFFER_AGE_EXT) {
		return NEXT(eglQuerySurface)(display, surface, name, value);
	}
	*value = 2;
	return EGL_TRUE;
}
