/* A driver whose GPU is reset, and its context lost, in the tenth swap. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static bool lost;

static __GLXextFuncPtr real(const char *name) {
	return NEXT(glXGetProcAddressARB)((const GLubyte *)name);
}

/* The shim takes its GL from the library that made the context. */
GLXContext glXCreateContext(
	Display *display, XVisualInfo *visual, GLXContext share, Bool direct) {
	return NEXT(glXCreateContext)(display, visual, share, direct);
}

void glXSwapBuffers(Display *display, GLXDrawable drawable) {
	static int swaps;
	NEXT(glXSwapBuffers)(display, drawable);
	lost = ++swaps >= 10;
}

/* KHR_robustness: after a reset results are available, and are not written. */
static void get_uint(GLuint name, GLenum what, GLuint *value) {
	if (!lost) {
		((PFNGLGETQUERYOBJECTUIVPROC)real("glGetQueryObjectuiv"))(
			name, what, value);
	} else if (what == GL_QUERY_RESULT_AVAILABLE) {
		*value = GL_TRUE;
	}
}

static void get_uint64(GLuint name, GLenum what, GLuint64 *value) {
	if (!lost) {
		((PFNGLGETQUERYOBJECTUI64VPROC)real("glGetQueryObjectui64v"))(
			name, what, value);
	}
}

__GLXextFuncPtr glXGetProcAddressARB(const GLubyte *name) {
	if (strcmp((const char *)name, "glGetQueryObjectuiv") == 0) {
		return (__GLXextFuncPtr)get_uint;
	}
	if (strcmp((const char *)name, "glGetQueryObjectui64v") == 0) {
		return (__GLXextFuncPtr)get_uint64;
	}
	return real((const char *)name);
}
