/*
 * partial API: 10 frames in a window of 400 by 300, each of which declares
 * that only 3 by 4 pixels at (1, 2) changed. Run it with egl_spy preloaded.
 */
#include <dlfcn.h>

#include "tests/games/window.h"

int main(int argc, char *argv[]) {
	require(argc == 2, "usage: partial API");
	struct window window = window_open(argv[1], 400, 300);
	PFNEGLSETDAMAGEREGIONKHRPROC set_region =
		dlsym(RTLD_DEFAULT, "eglSetDamageRegionKHR");
	PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap =
		dlsym(RTLD_DEFAULT, "eglSwapBuffersWithDamageKHR");
	require(set_region && swap, "the damage functions");
	for (int frame = 0; frame < 10; frame++) {
		EGLint rect[] = {1, 2, 3, 4};
		set_region(window.egl_display, window.egl_surface, rect, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		require(swap(window.egl_display, window.egl_surface, rect, 1),
			"the swap");
	}
	window_close(&window);
	return 0;
}
