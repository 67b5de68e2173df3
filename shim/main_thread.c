#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "shim/main_thread.h"
#include "util/clock.h"
#include "util/thread.h"

#define POLL_NS (50 * GP_NS_PER_MS)

enum event {
	MAIN_THREAD_ENDED = 1 << 0,
	OUR_THREADS_STARTED = 1 << 1,
	BOTH_EVENTS = MAIN_THREAD_ENDED | OUR_THREADS_STARTED,
};

static atomic_uint events;

/* The folder has a link for each thread, the dead main one too, and two more.
 */
static bool only_ours_are_left(void) {
	struct stat tasks;
	return stat("/proc/self/task", &tasks) == 0 &&
		tasks.st_nlink == gp_threads_running() + 3;
}

static void exit_after_the_game(struct gp_thread *thread) {
	/* Twice, since one of ours may start between the two counts. */
	for (int times = 0; times < 2;
		times = only_ours_are_left() ? times + 1 : 0) {
		gp_sleep_ns(POLL_NS);
	}
	/* The game's exit handlers would have run on a thread that takes
	 * signals. */
	sigset_t none;
	sigemptyset(&none);
	pthread_sigmask(SIG_SETMASK, &none, NULL);
	exit(0);
}

static void note(enum event event) {
	static struct gp_thread watcher;
	if (atomic_fetch_or(&events, event) == (BOTH_EVENTS ^ event)) {
		gp_thread_start(&watcher, "gpuprof-exit", exit_after_the_game);
	}
}

static void main_thread_ends(void *unused) {
	note(MAIN_THREAD_ENDED);
}

void gp_main_thread_init(void) {
	static pthread_key_t key;
	static bool has_key;
	events = 0;
	gp_threads_forget();
	has_key = has_key || pthread_key_create(&key, main_thread_ends) == 0;
	if (has_key) {
		pthread_setspecific(key, &key);
	}
}

void gp_main_thread_watch(void) {
	note(OUR_THREADS_STARTED);
}
