/* A driver whose glFinish would never return, and ends the game instead. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

/* The shim takes its GL from the library that made the context. */
GLXContext glXCreateContext(
	Display *display, XVisualInfo *visual, GLXContext share, Bool direct) {
	return NEXT(glXCreateContext)(display, visual, share, direct);
}

__GLXextFuncPtr glXGetProcAddressARB(const GLubyte *name) {
	return strcmp((const char *)name, "glFinish") == 0
		? abort
		: NEXT(glXGetProcAddressARB)(name);
}
