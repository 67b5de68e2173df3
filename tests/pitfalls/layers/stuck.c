/* A driver whose glFinish would never return, and ends the game instead. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

/* The shim takes its GL from the library that made the context. */
EGLContext eglCreateContext(EGLDisplay display, EGLConfig config,
	EGLContext share, const EGLint *attributes) {
	return NEXT(eglCreateContext)(display, config, share, attributes);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
	return strcmp(name, "glFinish") == 0 ? abort
					     : NEXT(eglGetProcAddress)(name);
}
