#ifndef GP_UTIL_THREAD_H
#define GP_UTIL_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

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

/* Wakes one sleeping thread with no lock and no descriptor. Zero is unrung. */
struct gp_bell {
	_Atomic uint32_t state;
};

void gp_bell_ring(struct gp_bell *bell);

/* Whether the bell was rung, since the last wait, before the timeout. */
bool gp_bell_wait(struct gp_bell *bell, int64_t timeout_ns);

#endif
