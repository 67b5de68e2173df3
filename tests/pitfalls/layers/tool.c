/* Another interposer. It prints how many swaps it saw. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>

static int swaps;

static void *real(const char *name) {
	void *next = dlsym(RTLD_NEXT, name);
	return next ? next : dlsym(dlopen("libGL.so.1", RTLD_LAZY), name);
}

static void swap(Display *display, GLXDrawable drawable) {
	swaps++;
	((__typeof__(&glXSwapBuffers))real("glXSwapBuffers"))(
		display, drawable);
	/* Keeps the call above from being a tail call, as in a real tool. */
	fflush(stdout);
}

void glXSwapBuffers(Display *display, GLXDrawable drawable)
	__attribute__((alias("swap")));

__attribute__((destructor)) static void report(void) {
	printf("the tool saw %d swaps\n", swaps);
}
