/*
 * A libGL.so.1 that carries out GLX with EGL, as gl4es does. Its one context
 * always has the same address.
 */
#include <EGL/egl.h>
#include <GL/glx.h>

static struct {
	EGLDisplay display;
	EGLConfig config;
	EGLContext context;
} only;

XVisualInfo *glXChooseVisual(Display *display, int screen, int *attributes) {
	static const EGLint wanted[] = {
		EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
	EGLint count = 0, id = 0;
	only.display = eglGetDisplay(display);
	eglInitialize(only.display, NULL, NULL);
	eglChooseConfig(only.display, wanted, &only.config, 1, &count);
	eglGetConfigAttrib(
		only.display, only.config, EGL_NATIVE_VISUAL_ID, &id);
	return XGetVisualInfo(
		display, VisualIDMask, &(XVisualInfo){.visualid = id}, &count);
}

GLXContext glXCreateContext(
	Display *display, XVisualInfo *visual, GLXContext share, Bool direct) {
	eglBindAPI(EGL_OPENGL_API);
	only.context = eglCreateContext(
		only.display, only.config, EGL_NO_CONTEXT, NULL);
	return (GLXContext)&only;
}

Bool glXMakeCurrent(Display *display, GLXDrawable window, GLXContext context) {
	EGLSurface surface = context ? eglCreateWindowSurface(only.display,
					       only.config, window, NULL)
				     : EGL_NO_SURFACE;
	return (Bool)eglMakeCurrent(only.display, surface, surface,
		context ? only.context : EGL_NO_CONTEXT);
}

GLXContext glXGetCurrentContext(void) {
	return eglGetCurrentContext() ? (GLXContext)&only : NULL;
}

void glXSwapBuffers(Display *display, GLXDrawable window) {
	eglSwapBuffers(only.display, eglGetCurrentSurface(EGL_DRAW));
}

void glXDestroyContext(Display *display, GLXContext context) {
	eglDestroyContext(only.display, only.context);
	eglTerminate(only.display);
}

__GLXextFuncPtr glXGetProcAddressARB(const GLubyte *name) {
	return eglGetProcAddress((const char *)name);
}
