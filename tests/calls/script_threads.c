#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/calls/script.h"
#include "tests/calls/work.h"
#include "tests/games/scene.h"

enum {
	SHORT_THREADS = 2000,
	PAUSE_MS = 400
};

static EGLContext other_context;
static GLuint loaded_program;
static atomic_bool done;

static void create_other_context(EGLContext share) {
	other_context = eglCreateContext(
		game_window.egl_display, EGL_NO_CONFIG_KHR, share, NULL);
	require(other_context, "a second context");
}

static void enter(EGLContext context) {
	eglBindAPI(EGL_OPENGL_API);
	require(eglMakeCurrent(game_window.egl_display, EGL_NO_SURFACE,
			EGL_NO_SURFACE, context),
		"a context without a surface");
}

static pthread_t start(void *(*work)(void *)) {
	pthread_t thread;
	require(pthread_create(&thread, NULL, work, NULL) == 0, "a thread");
	return thread;
}

static void upload_ten_bytes(void) {
	glBindBuffer(GL_COPY_WRITE_BUFFER, 99);
	glBufferData(GL_COPY_WRITE_BUFFER, 10, "ten bytes", GL_STATIC_DRAW);
}

static void *load(void *unused) {
	enter(other_context);
	loaded_program = plain_program();
	upload_ten_bytes();
	glFinish();
	enter(EGL_NO_CONTEXT);
	return NULL;
}

void play_loader(void) {
	create_other_context(game_window.egl_context);
	pthread_join(start(load), NULL);
	expect("shaders_compiled", 2);
	expect("upload_bytes", 10);
	expect_some("shader_ms");
	expect_some("shader_background_ms");
	expect_some("upload_ms");
	expect_some("upload_background_ms");
	expect_some("sync_ms");
	expect_some("sync_background_ms");
	next_frame();

	glUseProgram(loaded_program);
	scene_draw(1);
	expect("program_switches", 1);
	expect_some("shader_ms");
	expect("draw_calls", 1);
	expect("programs_first_used", 1);
	expect_some("first_draw_ms");
}

static pthread_barrier_t turn;

static void *swap_once_and_load(void *unused) {
	struct window splash = window_open("egl", 16, 16);
	window_swap(&splash);
	pthread_barrier_wait(&turn);
	pthread_barrier_wait(&turn);
	upload_ten_bytes();
	pthread_barrier_wait(&turn);
	pthread_barrier_wait(&turn);
	window_swap(&splash);
	return NULL;
}

/* Says nothing of the rows, since they are of two windows. */
void play_splash(void) {
	pthread_barrier_init(&turn, NULL, 2);
	pthread_t loader = start(swap_once_and_load);
	pthread_barrier_wait(&turn);
	gp_sleep_ns(PAUSE_MS * GP_NS_PER_MS);
	next_frame();
	pthread_barrier_wait(&turn);
	pthread_barrier_wait(&turn);
	next_frame();
	pthread_barrier_wait(&turn);
	pthread_join(loader, NULL);
}

/* A context that shares nothing hands out the same program names again. */
void play_contexts(void) {
	GLint in_use = 0;
	glGetIntegerv(GL_CURRENT_PROGRAM, &in_use);
	create_other_context(EGL_NO_CONTEXT);
	enter(other_context);
	require(plain_program() == (GLuint)in_use, "the same name");
	glUseProgram(in_use);
	window_make_current(&game_window);
	scene_draw(1);
	expect("shaders_compiled", 2);
	expect_some("shader_ms");
	expect("program_switches", 1);
	expect("draw_calls", 1);
	next_frame();

	glUseProgram(0);
	scene_draw(1);
	skip_frame();
	enter(other_context);
	GLuint framebuffer = 0;
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferParameteri(
		GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 4);
	glFramebufferParameteri(
		GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 4);
	scene_draw(1);
	window_make_current(&game_window);
	expect("framebuffer_switches", 1);
	expect("draw_calls", 1);
	expect("programs_first_used", 1);
	expect_some("first_draw_ms");
}

static void *upload_once(void *unused) {
	enter(other_context);
	upload_ten_bytes();
	enter(EGL_NO_CONTEXT);
	return NULL;
}

void play_short_threads(void) {
	create_other_context(game_window.egl_context);
	for (int i = 0; i < SHORT_THREADS; i++) {
		pthread_join(start(upload_once), NULL);
	}
	expect("upload_bytes", 10 * SHORT_THREADS);
	expect_some("upload_ms");
	expect_some("upload_background_ms");
}

void play_fork(void) {
	scene_draw(3);
	glFinish();
	glBindFramebuffer(GL_FRAMEBUFFER, 0);
	pid_t child = fork();
	if (child == 0) {
		glBindFramebuffer(GL_FRAMEBUFFER, 0);
		_exit(0);
	}
	int status = -1;
	require(waitpid(child, &status, 0) == child && status == 0, "a child");
	scene_draw(2);
	expect("draw_calls", 5);
	expect("framebuffer_switches", 1);
	expect_some("sync_ms");
}

static void *hog(void *unused) {
	while (!done) {
	}
	return NULL;
}

/* So that what is known of one pause is in before the next. */
static void settle(void) {
	for (int i = 0; i < 3; i++) {
		gp_sleep_ns(20 * GP_NS_PER_MS);
		next_frame();
	}
}

/* Two threads that share one core each wait about as long as they run. */
static void share_a_core(void) {
	cpu_set_t all, one;
	sched_getaffinity(0, sizeof(all), &all);
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	require(sched_setaffinity(0, sizeof(one), &one) == 0, "one core");
	pthread_t rival = start(hog);
	work_on_cpu(PAUSE_MS);
	done = true;
	pthread_join(rival, NULL);
	sched_setaffinity(0, sizeof(all), &all);
}

static long major_faults(void) {
	struct rusage usage;
	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_majflt;
}

/* Returns the faults that it took: none, if the folder is in memory. */
static long touch_a_cold_file(void) {
	int file = open("cold", O_RDWR | O_CREAT, 0600);
	require(write(file, "x", 1) == 1 && fsync(file) == 0, "a file");
	posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
	const volatile char *page =
		mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
	long before = major_faults();
	require(page != MAP_FAILED && *page == 'x', "its page");
	return major_faults() - before;
}

void play_scheduling(void) {
	settle();
	gp_sleep_ns(PAUSE_MS * GP_NS_PER_MS);
	expect_between("blocked_ms", PAUSE_MS * 0.7, INFINITY);
	expect_between("core_wait_ms", 0, PAUSE_MS * 0.5);
	settle();
	share_a_core();
	expect_between("blocked_ms", 0, PAUSE_MS * 0.5);
	expect_between("core_wait_ms", PAUSE_MS * 0.5, INFINITY);
	settle();
	expect_between("major_faults", touch_a_cold_file(), INFINITY);
}
