/*
 * partial API: 10 frames in a window of 400 by 300, each of which declares
 * that only 3 by 4 pixels at (1, 2) changed. Run it with egl_spy preloaded.
 * Each prints its buffer's age first. $COMMAND runs before the fifth.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/games/window.h"

int main(int argc, char *argv[]) {
	require(argc == 2, "usage: partial API");
	struct window window = window_open(argv[1], 400, 300);
	PFNEGLSETDAMAGEREGIONKHRPROC set_region =
		dlsym(RTLD_DEFAULT, "eglSetDamageRegionKHR");
	PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap =
		dlsym(RTLD_DEFAULT, "eglSwapBuffersWithDamageKHR");
	PFNEGLQUERYSURFACEPROC query = dlsym(RTLD_DEFAULT, "eglQuerySurface");
	const char *command = getenv("COMMAND");
	unsetenv("LD_PRELOAD");
	require(set_region && swap, "the damage functions");
	for (int frame = 0; frame < 10; frame++) {
		require(frame != 4 || !command || system(command) == 0,
			"the command");
		EGLint rect[] = {1, 2, 3, 4}, age = 0;
		query(window.egl_display, window.egl_surface,
			EGL_BUFFER_AGE_EXT, &age);
		printf("age %d\n", age);
		set_region(window.egl_display, window.egl_surface, rect, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		require(swap(window.egl_display, window.egl_surface, rect, 1),
			"the swap");
	}
	window_close(&window);
	return 0;
}
