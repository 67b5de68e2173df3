/* Swaps that llvmpipe lacks, and that call the plain one as a wrapper would. */
#include <EGL/egl.h>
#include <GL/glx.h>

int64_t glXSwapBuffersMscOML(Display *display, GLXDrawable drawable,
	int64_t target, int64_t divisor, int64_t remainder) {
	if (target < 0) {
		/* The game may give a function, as for an X error. */
		if (remainder != 0) {
			((void (*)(void))(uintptr_t)remainder)();
		}
		return -1;
	}
	glXSwapBuffers(display, drawable);
	return 1;
}

EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface surface,
	const EGLint *boxes, EGLint count) {
	return eglSwapBuffers(display, surface);
}
