#include <X11/Xlibint.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/pitfalls/games/habits.h"

static pthread_t start(void *(*run)(void *), struct stage *stage) {
	pthread_t thread;
	require(pthread_create(&thread, NULL, run, stage) == 0, "a thread");
	return thread;
}

static void *play_and_keep(void *argument) {
	struct stage *stage = argument;
	window_make_current(&stage->window);
	stage_play(stage, 10);
	return NULL;
}

static void *play_and_release(void *argument) {
	struct stage *stage = argument;
	play_and_keep(stage);
	window_release(&stage->window);
	return NULL;
}

static void *play_and_close(void *argument) {
	struct stage *stage = argument;
	play_and_keep(stage);
	window_close(&stage->window);
	return NULL;
}

static void two_windows(struct stage *stage) {
	struct stage other = stage_open(stage->api);
	for (int i = 0; i < 20; i++) {
		struct stage *next = i % 2 ? &other : stage;
		window_make_current(&next->window);
		stage_play(next, 1);
	}
}

static void three_threads(struct stage *stage) {
	struct stage stages[] = {
		*stage, stage_open(stage->api), stage_open(stage->api)};
	window_release(&stages[2].window);
	pthread_t threads[3];
	for (int i = 0; i < 3; i++) {
		threads[i] = start(play_and_release, &stages[i]);
	}
	for (int i = 0; i < 3; i++) {
		pthread_join(threads[i], NULL);
	}
}

/* Each thread's CPU clock passes the last one's, so a mix-up looks sound. */
static void *work_and_play(void *argument) {
	static int64_t goal_ns;
	goal_ns += 50 * GP_NS_PER_MS;
	while (gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) < goal_ns) {
	}
	return play_and_release(argument);
}

static void moving(struct stage *stage) {
	window_release(&stage->window);
	for (int i = 0; i < 3; i++) {
		pthread_join(start(work_and_play, stage), NULL);
	}
	window_close(&stage->window);
}

static void thread_ends(struct stage *stage) {
	window_release(&stage->window);
	pthread_join(start(play_and_keep, stage), NULL);
}

static void main_thread_ends(struct stage *stage) {
	stage_play(stage, 10);
	window_release(&stage->window);
	start(play_and_close, stage);
	pthread_exit(NULL);
}

static void main_thread_ends_first(struct stage *stage) {
	window_release(&stage->window);
	start(play_and_close, stage);
	pthread_exit(NULL);
}

static void destroy_context(const struct window *window) {
	if (window->egl_display) {
		eglDestroyContext(window->egl_display, window->egl_context);
	} else {
		glXDestroyContext(window->display, window->glx_context);
	}
}

/* Each context picks the query names that were ours in the one before. */
static void reborn(struct stage *stage) {
	for (int round = 0; round < 4; round++) {
		for (GLuint name = 1; name <= 8; name++) {
			glBeginQuery(GL_SAMPLES_PASSED, name);
			glEndQuery(GL_SAMPLES_PASSED);
		}
		stage_play(stage, 5);
		printf("kept %d, error %#x\n", glIsQuery(1) && glIsQuery(8),
			glGetError());
		window_close(&stage->window);
		*stage = stage_open(stage->api);
	}
}

static void destroyed_while_current(struct stage *stage) {
	/* Mesa's EGL refuses to swap once it is destroyed. */
	stage_play(stage, stage->window.egl_display ? 10 : 5);
	destroy_context(&stage->window);
	stage_play(stage, 10 - stage->frame);
	window_release(&stage->window);
}

static void destroyed_from_another(struct stage *stage) {
	stage_play(stage, 10);
	struct stage other = stage_open(stage->api);
	stage_play(&other, 10);
	/* Its window is gone, so this context cannot be made current again. */
	XDestroyWindow(other.window.display, other.window.id);
	XSync(other.window.display, False);
	destroy_context(&stage->window);
}

static void destroyed_under_lock(struct stage *stage) {
	stage_play(stage, 10);
	struct stage other = stage_open(stage->api);
	XLockDisplay(stage->window.display);
	destroy_context(&stage->window);
	XUnlockDisplay(stage->window.display);
	stage_play(&other, 10);
	printf("error %#x\n", glGetError());
}

static void *keep_the_display(void *argument) {
	XLockDisplay(((struct stage *)argument)->window.display);
	return NULL;
}

static void end_at_once(void) {
	_exit(0);
}

static void exit_under_lock(struct stage *stage) {
	/* The libraries' own exit handlers would wait for the display. */
	atexit(end_at_once);
	stage_play(stage, 10);
	window_release(&stage->window);
	pthread_join(start(keep_the_display, stage), NULL);
}

/* A second context has the window for frames 6 to 10. */
static void comes_back(struct stage *stage) {
	stage_play(stage, 5);
	struct stage guest = *stage;
	int wanted[] = {GLX_FBCONFIG_ID, 0, None}, count = 0;
	Display *display = stage->window.display;
	glXQueryContext(display, stage->window.glx_context, GLX_FBCONFIG_ID,
		&wanted[1]);
	GLXFBConfig *configs = glXChooseFBConfig(
		display, DefaultScreen(display), wanted, &count);
	guest.window.glx_context = glXCreateNewContext(
		display, configs[0], GLX_RGBA_TYPE, NULL, True);
	window_make_current(&guest.window);
	scene_init();
	stage_play(&guest, 5);
	stage->frame = guest.frame;
	window_make_current(&stage->window);
	stage_play(stage, 5);
}

static XID reused_id;

static XID give_reused_id(Display *display) {
	return reused_id;
}

/* Xlib hands out old ids once it has been through its range. */
static void same_window_id(struct stage *stage) {
	stage_play(stage, 5);
	window_release(&stage->window);
	Display *display = stage->window.display;
	XWindowAttributes old;
	XGetWindowAttributes(display, stage->window.id, &old);
	XDestroyWindow(display, stage->window.id);
	XID (*allocate)(Display *) = display->resource_alloc;
	reused_id = stage->window.id;
	display->resource_alloc = give_reused_id;
	XCreateWindow(display, old.root, 0, 0, old.width, old.height, 0,
		old.depth, InputOutput, old.visual, CWColormap | CWBorderPixel,
		&(XSetWindowAttributes){.colormap = old.colormap});
	display->resource_alloc = allocate;
	window_make_current(&stage->window);
	stage_play(stage, 5);
}

static void window_destroyed_first(struct stage *stage) {
	stage_play(stage, 10);
	XDestroyWindow(stage->window.display, stage->window.id);
	XSync(stage->window.display, False);
}

static void display_closed_first(struct stage *stage) {
	stage_play(stage, 10);
	XCloseDisplay(stage->window.display);
}

static void released_and_display_closed(struct stage *stage) {
	stage_play(stage, 10);
	window_release(&stage->window);
	XCloseDisplay(stage->window.display);
}

const struct habit context_habits[] = {
	{"two-windows", two_windows},
	{"three-threads", three_threads},
	{"moving", moving},
	{"thread-ends", thread_ends},
	{"main-thread-ends", main_thread_ends},
	{"main-thread-ends-first", main_thread_ends_first},
	{"reborn", reborn},
	{"destroyed-while-current", destroyed_while_current},
	{"destroyed-from-another", destroyed_from_another},
	{"window-destroyed-first", window_destroyed_first},
	{"display-closed-first", display_closed_first},
	{"released-and-display-closed", released_and_display_closed},
	{"destroyed-under-lock", destroyed_under_lock},
	{"exit-under-lock", exit_under_lock},
	{"comes-back", comes_back},
	{"same-window-id", same_window_id},
	{0},
};
