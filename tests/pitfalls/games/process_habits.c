#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/pitfalls/games/habits.h"
#include "tests/steady/rest.h"

static void pending_dlerror(struct stage *stage) {
	/* libepoxy's look-up at a function's first call would wipe dlerror. */
	void (*swap)(Display *, GLXDrawable) =
		dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glXSwapBuffers");
	stage_draw(stage);
	dlopen("/no/such/library.so", RTLD_LAZY);
	swap(stage->window.display, stage->window.id);
	for (int i = 1; i < 10; i++) {
		stage_draw(stage);
		swap(stage->window.display, stage->window.id);
	}
	const char *error = dlerror();
	puts(error ? error : "no error");
}

/* Xlib's reads may set EAGAIN, with or without the shim. */
static void kept_errno(struct stage *stage) {
	for (int i = 0; i < 10; i++) {
		stage_draw(stage);
		errno = EDOM;
		window_swap(&stage->window);
		printf("%d\n", errno == EDOM || errno == EAGAIN);
	}
}

static void signals(struct stage *stage) {
	stage_play(stage, 10);
	sigset_t set;
	pthread_sigmask(SIG_BLOCK, NULL, &set);
	for (int number = 1; number <= SIGRTMAX; number++) {
		struct sigaction action = {0};
		sigaction(number, NULL, &action);
		printf("%d%d ", sigismember(&set, number),
			action.sa_handler == SIG_DFL);
	}
	/* A thread of ours that took it would end the game. */
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	pthread_sigmask(SIG_BLOCK, &set, NULL);
	kill(getpid(), SIGUSR1);
	await_other_threads();
	printf("\nwaited for %d\n", sigwaitinfo(&set, NULL));
}

static void comma_locale(struct stage *stage) {
	require(setlocale(LC_NUMERIC, "comma"), "the locale");
	stage_play(stage, 10);
	printf("%s %.1f\n", setlocale(LC_NUMERIC, NULL), 1.5);
}

static void descriptors(struct stage *stage) {
	stage_play(stage, 10);
	await_other_threads(); /* by which the log is open */
	for (int number = 0; number < 1024; number++) {
		int flags = fcntl(number, F_GETFD);
		if (flags >= 0 && (number < 256 || !(flags & FD_CLOEXEC))) {
			printf("%d ", number);
		}
	}
	puts("");
}

static void no_swap(struct stage *stage) {
	stage_draw(stage);
	glFinish();
	DIR *tasks = opendir("/proc/self/task");
	int count = 0;
	while (readdir(tasks)) {
		count++;
	}
	closedir(tasks);
	printf("%d threads\n", count - 2);
	window_close(&stage->window);
}

const struct habit process_habits[] = {
	{"pending-dlerror", pending_dlerror},
	{"kept-errno", kept_errno},
	{"signals", signals},
	{"comma-locale", comma_locale},
	{"descriptors", descriptors},
	{"no-swap", no_swap},
	{0},
};
