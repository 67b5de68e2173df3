#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "counters/calls/tally.h"
#include "counters/util/elf.h"
#include "counters/util/thread.h"
#include "shim/record/process.h"
#include "shim/session/lifecycle.h"
#include "shim/session/session.h"
#include "shim/session/surface.h"

#define POLL_NS (50 * GP_NS_PER_MS)

enum event {
	MAIN_THREAD_ENDED = 1 << 0,
	SESSION_STARTED = 1 << 1,
	SWAPPED_EARLY = 1 << 2,
};

static atomic_uint events;
static pthread_key_t exit_key;
static bool has_exit_key;

static _Thread_local struct {
	bool is_main;
	bool has_had_context;
	uint32_t usually_blocked; /* signals, when it first took a context */
} self;

static uint32_t blocked_signals(void) {
	sigset_t blocked;
	pthread_sigmask(SIG_BLOCK, NULL, &blocked);
	uint32_t bits = 0;
	for (int number = 1; number <= SIGSYS; number++) {
		bits |= (uint32_t)(sigismember(&blocked, number) == 1)
			<< number;
	}
	return bits;
}

/* A handler runs with its signal blocked, and may have cut into the driver. */
static bool may_be_in_signal_handler(void) {
	uint32_t suspects = blocked_signals() & ~self.usually_blocked;
	for (int number = 1; number <= SIGSYS; number++) {
		struct sigaction action;
		if (suspects >> number & 1 &&
			sigaction(number, NULL, &action) == 0 &&
			action.sa_handler != SIG_DFL &&
			action.sa_handler != SIG_IGN) {
			return true;
		}
	}
	return false;
}

static void drain(bool of_process) {
	if (!may_be_in_signal_handler()) {
		GP_TELL_FRONT_ENDS(drain, of_process);
	}
}

/* The folder has a link for each thread, even a dead main one, and two more. */
static bool only_ours_are_left(void) {
	struct stat tasks;
	return stat("/proc/self/task", &tasks) == 0 &&
		tasks.st_nlink == gp_threads_running() + 3;
}

/*
 * After pthread_exit on the main thread, a process ends with its last thread.
 * Ours would keep it alive for ever, so we end it when only they are left.
 */
static void exit_after_the_game(struct gp_thread *thread) {
	/* Twice, since one of ours may start between the two counts. */
	for (int times = 0; times < 2;
		times = only_ours_are_left() ? times + 1 : 0) {
		gp_sleep_ns(POLL_NS);
	}
	/* The game's exit handlers expect a thread that takes signals. */
	sigset_t none;
	sigemptyset(&none);
	pthread_sigmask(SIG_SETMASK, &none, NULL);
	exit(0);
}

/* False if it had happened before. */
static bool note(enum event event) {
	static struct gp_thread watcher;
	const unsigned both = MAIN_THREAD_ENDED | SESSION_STARTED;
	unsigned before = atomic_fetch_or(&events, event);
	if ((before & both) != both && ((before | event) & both) == both) {
		gp_thread_start(&watcher, "gpuprof-exit", exit_after_the_game);
	}
	return !(before & event);
}

/* Runs before the keys' destructors, in which libglvnd forgets the context. */
static void drain_ending_thread(void *unused) {
	drain(false);
}

static void end_thread(void *unused) {
	GP_TELL_FRONT_ENDS(end_thread);
	self.has_had_context = false;
	if (self.is_main) {
		note(MAIN_THREAD_ENDED);
	}
}

static void await_end_of_thread(void) {
	if (has_exit_key) {
		pthread_setspecific(exit_key, &exit_key);
	}
}

static void start_child(void) {
	events = 0;
	self.is_main = true;
	await_end_of_thread();
	gp_process_forked();
	gp_threads_forget();
	gp_tallies_abandon();
	GP_TELL_FRONT_ENDS(abandon);
	gp_surfaces_abandon();
	gp_session_abandon();
}

/* This runs in every process that a launcher starts, so it does very little. */
__attribute__((constructor)) static void start_process(void) {
	static bool started;
	if (started) {
		return;
	}
	started = true;
	int saved_errno = errno;
	const char *folder = gp_process()->folder;
	gp_settings_note_start(folder[0] != '\0' ? folder : NULL);
	has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
	self.is_main = true;
	await_end_of_thread();
	pthread_atfork(NULL, NULL, start_child);
	errno = saved_errno;
}

/* What C++ uses for thread_local objects; NULL before glibc 2.18. */
typedef int (*thread_atexit)(
	void (*run)(void *), void *argument, void *library);
static thread_atexit at_thread_exit;

static void find_thread_atexit(void) {
	at_thread_exit = (thread_atexit)gp_elf_find(
		"__cxa_thread_atexit_impl", (uintptr_t)find_thread_atexit);
}

__attribute__((cold, noinline)) static void start_watching_thread(void) {
	static pthread_once_t found = PTHREAD_ONCE_INIT;
	/* Another library's constructor may draw before ours has run. */
	start_process();
	int saved_errno = errno;
	self.has_had_context = true;
	self.usually_blocked = blocked_signals();
	await_end_of_thread();
	pthread_once(&found, find_thread_atexit);
	if (at_thread_exit) {
		at_thread_exit(drain_ending_thread, NULL, &at_thread_exit);
	}
	errno = saved_errno;
}

void gp_lifecycle_watch_thread(void) {
	if (!self.has_had_context) {
		start_watching_thread();
	}
}

static void save_last_frames(void) {
	int saved_errno = errno;
	struct gp_session *session = gp_session_at_exit();
	if (session) {
		drain(true);
		gp_writer_flush(session->writer);
	}
	errno = saved_errno;
}

void gp_lifecycle_watch_process(void) {
	enum event event = gp_session_get() ? SESSION_STARTED : SWAPPED_EARLY;
	if (events & event) {
		return;
	}
	start_process();
	bool is_first = note(event);
	if (is_first) {
		/* After the driver's own handlers, so it runs before them. */
		atexit(save_last_frames);
	}
}

/* The game's exit handlers may have swapped since the frames were saved. */
__attribute__((destructor)) static void end_process(void) {
	struct gp_session *session = gp_session_get();
	if (session) {
		gp_writer_finish(session->writer);
	}
}
