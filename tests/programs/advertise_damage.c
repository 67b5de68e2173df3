/*
 * Mesa's software EGL carries out swap-with-damage but does not advertise it.
 * With this preloaded, a program takes the path that it takes on a real GPU.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

const char *eglQueryString(EGLDisplay display, EGLint name) {
	static char list[8192];
	const char *real = NEXT(eglQueryString)(display, name);
	if (!real || display == EGL_NO_DISPLAY || name != EGL_EXTENSIONS) {
		return real;
	}
	snprintf(list, sizeof(list),
		"%s EGL_EXT_buffer_age EGL_EXT_swap_buffers_with_damage", real);
	return list;
}

EGLBoolean eglQuerySurface(
	EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value) {
	if (name != EGL_BUFFER_AGE_EXT) {
		return NEXT(eglQuerySurface)(display, surface, name, value);
	}
	*value = 1;
	return EGL_TRUE;
}
