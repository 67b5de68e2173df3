/*
 * painted API HABIT WIDTH HEIGHT FRAMES [MORE_MS]
 *
 * Draws a triangle on a plain ground, with a habit of tests/overlay/habits.c
 * around each swap, for FRAMES frames and then one more for each 10 of MORE_MS,
 * with pauses that long. Saves the window as shot.ppm, and prints the next
 * texture name and X request. Fails if a swap changes any state, or if there is
 * any GL error or debug message.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/games/scene.h"
#include "tests/overlay/habits.h"
#include "tests/overlay/snapshot.h"
#include "tests/steady/rest.h"

#define PAUSE_MS 10
#define MOST_STATES 2048
#define MOST_VALUES 512

/* Asking for GL_DEVICE_LUID_EXT, soon after this, crashes Mesa 22.3. */
#define LAST_STATE 0x9590

/* Everything that glGet tells, found by trying each number. */
static GLenum states[MOST_STATES];
static size_t state_count;

static bool is_indexed(GLenum name) {
	return (name == GL_BLEND || name == GL_COLOR_WRITEMASK ||
		       name == GL_VIEWPORT) &&
		epoxy_gl_version() >= 41;
}

/* The clock and the free memory move whatever the swap does. */
static bool moves_by_itself(GLenum name) {
	return name == GL_TIMESTAMP ||
		(name >= GL_VBO_FREE_MEMORY_ATI &&
			name <= GL_RENDERBUFFER_FREE_MEMORY_ATI) ||
		(name >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX &&
			name <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX);
}

static void find_states(void) {
	for (GLenum name = 1; name < LAST_STATE; name++) {
		GLfloat values[MOST_VALUES];
		glGetFloatv(name, values);
		if (glGetError() == GL_NO_ERROR && !moves_by_itself(name) &&
			state_count < MOST_STATES) {
			states[state_count++] = name;
		}
	}
	require(state_count > 80, "a list of states");
}

static void read_states(GLfloat saved[MOST_STATES][8]) {
	for (size_t i = 0; i < state_count; i++) {
		GLfloat values[MOST_VALUES] = {0};
		glGetFloatv(states[i], values);
		if (is_indexed(states[i])) {
			glGetFloati_v(states[i], 1, values + 4);
		} else if (states[i] == GL_SCISSOR_TEST &&
			epoxy_gl_version() >= 41) {
			values[4] = glIsEnabledi(GL_SCISSOR_TEST, 1);
		}
		memcpy(saved[i], values, sizeof(saved[i]));
	}
}

static void checked_swap(const struct window *window) {
	static GLfloat before[MOST_STATES][8], after[MOST_STATES][8];
	read_states(before);
	window_swap(window);
	read_states(after);
	for (size_t i = 0; i < state_count; i++) {
		for (size_t part = 0; part < 8; part++) {
			if (before[i][part] != after[i][part]) {
				fprintf(stderr, "state %#x changed\n",
					states[i]);
				exit(1);
			}
		}
	}
}

static void on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
	GLsizei length, const GLchar *message, const void *data) {
	require(false, message);
}

static void draw(const struct window *window) {
	XWindowAttributes size;
	XGetWindowAttributes(window->display, window->id, &size);
	glViewport(0, 0, size.width, size.height);
	glClearColor(0.6F, 0.8F, 0.4F, 1);
	glClear(GL_COLOR_BUFFER_BIT);
	scene_draw(1);
}

int main(int argc, char *argv[]) {
	require(argc >= 6,
		"usage: painted API HABIT WIDTH HEIGHT FRAMES [MORE_MS]");
	const struct habit *habit = habit_find(argv[2]);
	int frames = atoi(argv[5]), more_ms = argc > 6 ? atoi(argv[6]) : 0;
	struct window window =
		snapshot_open(argv[1], atoi(argv[3]), atoi(argv[4]));
	scene_init();
	if (more_ms == 0) {
		find_states();
	}
	if (epoxy_has_gl_extension("GL_KHR_debug")) {
		glDebugMessageCallback(on_message, NULL);
		glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE,
			0, NULL, GL_TRUE);
		glEnable(GL_DEBUG_OUTPUT);
	}

	for (int frame = 1; frame <= frames + more_ms / PAUSE_MS; frame++) {
		draw(&window);
		if (habit->before_swap) {
			habit->before_swap(&window, frame);
		}
		await_other_threads();
		checked_swap(&window);
		if (habit->after_swap) {
			habit->after_swap(&window, frame);
		}
		require(glGetError() == GL_NO_ERROR, "no GL error");
		usleep(more_ms > 0 ? PAUSE_MS * 1000 : 0);
	}
	snapshot_save(&window, "shot.ppm");
	GLuint name = 0;
	glGenTextures(1, &name);
	printf("%u %lu\n", name, XNextRequest(window.display));
	window_close(&window);
	return 0;
}
