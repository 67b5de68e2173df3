/*
 * two_windows: one context draws 11 triangles a frame to one window and 77 to
 * another, which it saves as 11.ppm and 77.ppm. A second context, which shares
 * its objects and outlives it, then prints how many programs and textures live.
 */
#include <stdio.h>
#include <unistd.h>

#include "tests/games/scene.h"
#include "tests/overlay/snapshot.h"
#include "tests/steady/rest.h"

static void show(const struct window *window, int triangles) {
	window_make_current(window);
	glClear(GL_COLOR_BUFFER_BIT);
	scene_draw(triangles);
	window_swap(window);
}

int main(void) {
	struct window second = snapshot_open("egl-core", 320, 240);
	struct window first = snapshot_open("egl-core", 300, 260);

	EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE}, count = 0;
	EGLConfig config = NULL;
	eglQuerySurface(first.egl_display, first.egl_surface, EGL_CONFIG_ID,
		&wanted[1]);
	eglChooseConfig(first.egl_display, wanted, &config, 1, &count);
	eglDestroySurface(second.egl_display, second.egl_surface);
	Window second_id = second.id;
	second = first;
	second.id = second_id;
	second.egl_surface = eglCreateWindowSurface(
		first.egl_display, config, second_id, NULL);
	EGLContext heir =
		eglCreateContext(first.egl_display, config, first.egl_context,
			(EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3,
				EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE});

	scene_init();
	for (int frame = 0; frame < 30; frame++) {
		show(&first, 11);
		show(&second, 77);
		usleep(30000);
		await_other_threads();
	}
	snapshot_save(&first, "11.ppm");
	snapshot_save(&second, "77.ppm");

	window_release(&first);
	eglDestroyContext(first.egl_display, first.egl_context);
	first.egl_context = heir;
	window_make_current(&first);
	int programs = 0, textures = 0;
	for (GLuint name = 1; name < 100; name++) {
		programs += glIsProgram(name);
		textures += glIsTexture(name);
	}
	printf("%d program, %d textures\n", programs, textures);
	window_close(&first);
	return 0;
}
