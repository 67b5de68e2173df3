/* Without libepoxy, which has one route of its own. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/pitfalls/games/player.h"

static enum {
	LINKED,
	SYMBOL,
	PROC_ADDRESS
} how;
static void *library;

static void *need(void *pointer, const char *what) {
	if (!pointer) {
		fprintf(stderr, "player: no %s\n", what);
		exit(1);
	}
	return pointer;
}

static void *find(const char *name) {
	if (how == SYMBOL) {
		return need(dlsym(library, name), name);
	}
	PFNGLXGETPROCADDRESSPROC get =
		need(dlsym(library, "glXGetProcAddressARB"), name);
	return need(get((const GLubyte *)name), name);
}

#ifdef LINKS_GL
#define GL(name, ...) \
	(how == LINKED ? name(__VA_ARGS__) \
		       : ((__typeof__(&name))find(#name))(__VA_ARGS__))
#else
#define GL(name, ...) ((__typeof__(&name))find(#name))(__VA_ARGS__)
#endif

static Window open_window(Display *display, const XVisualInfo *visual) {
	Window root = DefaultRootWindow(display);
	XSetWindowAttributes attributes = {
		.colormap = XCreateColormap(
			display, root, visual->visual, AllocNone)};
	return XCreateWindow(display, root, 0, 0, 32, 32, 0, visual->depth,
		InputOutput, visual->visual, CWColormap | CWBorderPixel,
		&attributes);
}

static void play_round(void) {
	int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, None};
	Display *display = need(XOpenDisplay(NULL), "display");
	XVisualInfo *visual =
		need(GL(glXChooseVisual, display, 0, wanted), "visual");
	Window window = open_window(display, visual);
	GLXContext context = need(
		GL(glXCreateContext, display, visual, NULL, True), "context");
	XFree(visual);
	GL(glXMakeCurrent, display, window, context);
	static const GLfloat corners[3 * 20][2];
	GL(glVertexPointer, 2, GL_FLOAT, 0, corners);
	GL(glEnableClientState, GL_VERTEX_ARRAY);
	for (int frame = 1; frame <= 20; frame++) {
		GL(glDrawArrays, GL_TRIANGLES, 0, 3 * frame);
		GL(glXSwapBuffers, display, window);
	}
	GL(glXMakeCurrent, display, None, NULL);
	GL(glXDestroyContext, display, context);
	XCloseDisplay(display);
}

static void *open_gl(int scope) {
	return need(dlopen("libGL.so.1", RTLD_LAZY | scope), "libGL");
}

/* Takes a page of the old place, which is free only if GL was unloaded. */
static void reload_elsewhere(void) {
	size_t page = sysconf(_SC_PAGESIZE);
	uintptr_t old = (uintptr_t)find("glVertexPointer") / page * page;
	dlclose(library);
	void *taken = mmap((void *)old, page, PROT_NONE,
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
	need(taken == MAP_FAILED ? NULL : taken, "free place where GL was");
	library = open_gl(RTLD_LOCAL);
}

void play(const char *route) {
	how = strcmp(route, "proc-address") == 0 ? PROC_ADDRESS : SYMBOL;
	if (strcmp(route, "linked") == 0) {
		how = LINKED;
	} else if (strcmp(route, "default") == 0) {
		library = RTLD_DEFAULT;
	} else if (strcmp(route, "global") == 0 || strcmp(route, "next") == 0) {
		open_gl(RTLD_GLOBAL);
		library = route[0] == 'g' ? RTLD_DEFAULT : RTLD_NEXT;
	} else {
		library = open_gl(RTLD_LOCAL);
	}
	play_round();
	if (strcmp(route, "reopen") == 0) {
		dlclose(library);
		library = open_gl(RTLD_LOCAL);
		play_round();
	}
	/* More often than a hook has entry points. */
	for (int i = 0; strcmp(route, "reload") == 0 && i < 6; i++) {
		reload_elsewhere();
		play_round();
	}
}
