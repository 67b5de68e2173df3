#ifndef GP_COUNTERS_UTIL_THREAD_H
#define GP_COUNTERS_UTIL_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "counters/util/clock.h"

/* A background thread. Embed it, and find the owner with GP_CONTAINER_OF. */
struct gp_thread {
	pthread_t id;
	void (*run)(struct gp_thread *thread);
};

/* Starts it with every signal blocked, so that the game's go to the game. */
bool gp_thread_start(struct gp_thread *thread, const char *name,
	void (*run)(struct gp_thread *thread));

/* False if it was still running at the deadline: leave its memory alone. */
bool gp_thread_join(struct gp_thread *thread, int64_t deadline_ns);

/* How many of ours are in their `run`. A forked child must forget them. */
unsigned gp_threads_running(void);
void gp_threads_forget(void);

/* Wakes one sleeping thread with no lock and no descriptor. Zero is ready. */
struct gp_wakeup {
	_Atomic uint32_t state;
};

void gp_wakeup_send(struct gp_wakeup *wakeup);

/* Whether one was sent, since the last wait, before the timeout. */
bool gp_wakeup_wait(struct gp_wakeup *wakeup, int64_t timeout_ns);

#define GP_UNTIL_WOKEN (3600 * GP_NS_PER_S)

/* A thread that works whenever `wakeup` is sent. All zero is not started. */
struct gp_worker {
	struct gp_thread thread;
	struct gp_wakeup wakeup;
	/*
	 * Also called at the start and after a timeout, with `woken` false.
	 * Returns the next timeout, or a negative one to end the thread.
	 */
	int64_t (*work)(struct gp_worker *worker, bool woken);
	bool started;
	/* Set by `work` around a call that may hang, and 0 otherwise. */
	_Atomic int64_t in_call_since_ns;
};

/* Starts it unless it runs. One caller at a time. */
bool gp_worker_start(struct gp_worker *worker, const char *name,
	int64_t (*work)(struct gp_worker *worker, bool woken));

static inline bool gp_worker_is_stuck(
	const struct gp_worker *worker, int64_t limit_ns) {
	int64_t since_ns = worker->in_call_since_ns;
	return since_ns != 0 && gp_now_ns() - since_ns > limit_ns;
}

#endif
