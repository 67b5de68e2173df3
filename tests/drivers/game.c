/*
 * game [FRAMES] [es2 | es3 | gl] [finish]: a GBM game that is kind to a tiler.
 * A frame draws into a texture, and with that into the window; `finish` adds a
 * glFinish. It prints the renderer, then what the stand-in kernel counted in
 * FRAMES frames, which follow those of the warm-up.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <gbm.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "tests/drivers/game.h"
#include "tests/drivers/kernel/counts.h"

/* The libraries are not at hand when this is cross-built. */
#define CALL(function, ...) \
	((__typeof__(&function))find(#function))(__VA_ARGS__)

struct window {
	struct gbm_surface *buffers;
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context;
};

static void require(bool condition, const char *what) {
	if (!condition) {
		fprintf(stderr, "game: no %s\n", what);
		exit(1);
	}
}

static void *find(const char *name) {
	void *function = dlsym(RTLD_DEFAULT, name);
	require(function, name);
	return function;
}

static void load(const char *library) {
	require(dlopen(library, RTLD_LAZY | RTLD_GLOBAL), library);
}

/* On one core Mesa starts no threads, which would hide its waits. */
static void keep_to_one_core(void) {
	cpu_set_t cores;
	CPU_ZERO(&cores);
	CPU_SET(sched_getcpu(), &cores);
	require(sched_setaffinity(0, sizeof(cores), &cores) == 0, "affinity");
}

static EGLConfig choose_config(EGLDisplay display, EGLint api_bit) {
	const EGLint wanted[] = {
		EGL_RENDERABLE_TYPE, api_bit, EGL_DEPTH_SIZE, 16, EGL_NONE};
	EGLConfig configs[256];
	EGLint count = 0;
	CALL(eglChooseConfig, display, wanted, configs, GP_LENGTH(configs),
		&count);
	for (EGLint i = 0; i < count; i++) {
		EGLint format = 0;
		CALL(eglGetConfigAttrib, display, configs[i],
			EGL_NATIVE_VISUAL_ID, &format);
		if (format == GBM_FORMAT_XRGB8888) {
			return configs[i];
		}
	}
	return NULL;
}

static struct window open_window(const char *api) {
	bool desktop = strcmp(api, "gl") == 0;
	struct gbm_device *device = CALL(gbm_create_device,
		open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC));
	require(device, "GBM device");
	struct window window = {
		.buffers = CALL(gbm_surface_create, device, 640, 480,
			GBM_FORMAT_XRGB8888,
			GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING),
		.display = CALL(eglGetPlatformDisplay, EGL_PLATFORM_GBM_KHR,
			device, NULL),
	};
	require(CALL(eglInitialize, window.display, NULL, NULL), "display");
	CALL(eglBindAPI, desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
	EGLConfig config = choose_config(
		window.display, desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES2_BIT);
	require(config, "config");
	window.surface = CALL(eglCreatePlatformWindowSurface, window.display,
		config, window.buffers, NULL);
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
		strcmp(api, "es3") == 0 ? 3 : 2, EGL_NONE};
	window.context = CALL(eglCreateContext, window.display, config,
		EGL_NO_CONTEXT, version);
	require(CALL(eglMakeCurrent, window.display, window.surface,
			window.surface, window.context),
		"context");
	return window;
}

static void swap(const struct window *window) {
	require(CALL(eglSwapBuffers, window->display, window->surface), "swap");
	struct gbm_bo *shown =
		CALL(gbm_surface_lock_front_buffer, window->buffers);
	CALL(gbm_surface_release_buffer, window->buffers, shown);
}

static void close_window(const struct window *window) {
	CALL(eglMakeCurrent, window->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
		EGL_NO_CONTEXT);
	CALL(eglDestroySurface, window->display, window->surface);
	CALL(eglDestroyContext, window->display, window->context);
	CALL(eglTerminate, window->display);
}

static void attach(GLuint program, GLenum type, const char *source) {
	GLuint shader = CALL(glCreateShader, type);
	CALL(glShaderSource, shader, 1, &source, NULL);
	CALL(glCompileShader, shader);
	CALL(glAttachShader, program, shader);
}

static void prepare_triangle(void) {
	GLuint program = CALL(glCreateProgram);
	attach(program, GL_VERTEX_SHADER,
		"attribute vec4 p; void main() { gl_Position = p; }");
	attach(program, GL_FRAGMENT_SHADER,
		"uniform sampler2D t;"
		"void main() { gl_FragColor = texture2D(t, vec2(0.5)); }");
	CALL(glBindAttribLocation, program, 0, "p");
	CALL(glLinkProgram, program);
	CALL(glUseProgram, program);

	static const GLfloat corners[] = {-1, -1, 1, -1, 0, 1};
	GLuint buffer;
	CALL(glGenBuffers, 1, &buffer);
	CALL(glBindBuffer, GL_ARRAY_BUFFER, buffer);
	CALL(glBufferData, GL_ARRAY_BUFFER, sizeof(corners), corners,
		GL_STATIC_DRAW);
	CALL(glVertexAttribPointer, 0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
	CALL(glEnableVertexAttribArray, 0);
	CALL(glEnable, GL_DEPTH_TEST);
}

static GLuint create_texture(void) {
	GLuint texture;
	CALL(glGenTextures, 1, &texture);
	CALL(glBindTexture, GL_TEXTURE_2D, texture);
	CALL(glTexImage2D, GL_TEXTURE_2D, 0, GL_RGBA, 256, 256, 0, GL_RGBA,
		GL_UNSIGNED_BYTE, NULL);
	CALL(glTexParameteri, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
	return texture;
}

static GLuint create_framebuffer(GLuint texture) {
	GLuint framebuffer;
	CALL(glGenFramebuffers, 1, &framebuffer);
	CALL(glBindFramebuffer, GL_FRAMEBUFFER, framebuffer);
	CALL(glFramebufferTexture2D, GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
		GL_TEXTURE_2D, texture, 0);
	return framebuffer;
}

static void draw_pass(GLuint framebuffer, GLuint texture) {
	CALL(glBindTexture, GL_TEXTURE_2D, texture);
	CALL(glBindFramebuffer, GL_FRAMEBUFFER, framebuffer);
	CALL(glClear, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
	for (int i = 0; i < GAME_DRAWS_PER_PASS; i++) {
		CALL(glDrawArrays, GL_TRIANGLES, 0, 3);
	}
}

static void add(struct counts *sum, struct counts frame) {
	sum->submits += frame.submits;
	sum->passes += frame.passes;
	sum->waits += frame.waits;
	sum->stalls += frame.stalls;
	sum->geometry += frame.geometry;
}

int main(int argc, char **argv) {
	int frames = argc > 1 ? atoi(argv[1]) : 50;
	bool finish = argc > 3 && strcmp(argv[3], "finish") == 0;
	keep_to_one_core();
	load("libgbm.so.1");
	load("libEGL.so.1");
	load("libGLESv2.so.2");
	struct window window = open_window(argc > 2 ? argv[2] : "es2");
	printf("%s\n", CALL(glGetString, GL_RENDERER));
	prepare_triangle();
	GLuint texture = create_texture();
	GLuint framebuffer = create_framebuffer(texture);

	struct counts sum = {0};
	for (int frame = -GAME_WARM_UP_FRAMES; frame < frames; frame++) {
		draw_pass(framebuffer, 0);
		draw_pass(0, texture);
		if (finish) {
			CALL(glFinish);
		}
		swap(&window);
		require(CALL(glGetError) == GL_NO_ERROR,
			"frame free of GL errors");
		usleep(GAME_PAUSE_MS * 1000);
		struct counts counts = CALL(kernel_end_frame);
		if (frame >= 0) {
			add(&sum, counts);
		}
	}
	printf(GAME_COUNTS_FORMAT "\n", sum.submits, sum.passes, sum.waits,
		sum.stalls, sum.geometry);
	CALL(kernel_end_game);
	close_window(&window);
	return 0;
}
