#ifndef GP_COUNTERS_CALLS_TALLY_H
#define GP_COUNTERS_CALLS_TALLY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "counters/calls/ledger.h"

/*
 * What one thread has asked of GL. Only that thread adds to its tally, so it
 * needs no lock, and totals only grow: a swap takes what is new in them.
 */

enum gp_total {
	/* Nanoseconds, for gp_tally_start and gp_tally_stop. */
	GP_TOTAL_SHADER_TIME,
	GP_TOTAL_UPLOAD_TIME,
	GP_TOTAL_SYNC_TIME,
	GP_TOTAL_DRAW_TIME, /* calls that hand work on, such as flushes */
	GP_TOTAL_FIRST_DRAW_TIME, /* within a draw that is timed in ticks */
	GP_TOTAL_TIMES,
	/* Counts, for gp_tally_add. */
	GP_TOTAL_DRAWS = GP_TOTAL_TIMES,
	GP_TOTAL_UPLOAD_BYTES,
	GP_TOTAL_FIRST_USES,
	GP_TOTAL_DISPATCHES,
	GP_TOTAL_SHADERS_COMPILED,
	GP_TOTAL_PROGRAM_SWITCHES,
	GP_TOTAL_FRAMEBUFFER_SWITCHES,
	GP_TOTAL_COUNT,
};

/* What was new in some tallies. */
struct gp_totals {
	int64_t totals[GP_TOTAL_COUNT];
	uint32_t unknown; /* a bit for each total that missed something */
};

struct gp_tally {
	/* Plain draws: narrow, to be cheap on 32-bit machines. It may wrap. */
	_Atomic uint32_t draws;
	/* For its own thread alone. */
	uint64_t work_ticks;
	int64_t started_ns[GP_TOTAL_TIMES];
	struct gp_ledger ledger;
	/*
	 * Each is twice its value. While a call is being timed, the value lacks
	 * the present time and the lowest bit is set, so that one load tells
	 * another thread how much of a long call belongs to its frame.
	 */
	_Atomic int64_t totals[GP_TOTAL_COUNT];
	_Atomic uint32_t unknown;
	_Atomic bool totals_changed;

	atomic_flag being_taken;
	_Atomic uint32_t draws_taken;
	int64_t totals_taken[GP_TOTAL_COUNT];
	_Atomic int64_t swapped_ns; /* its own thread's last logged swap */
	/* What other threads' frames have taken since, for its own next one. */
	_Atomic bool has_shared;
	struct gp_totals shared;

	/* Contexts last swapped here. With none, it is a background thread. */
	_Atomic uint32_t swapping_contexts;
	/* Those and its thread. With none, a new thread may have it. */
	_Atomic uint32_t users;
	struct gp_tally *next;
};

/* NULL until the thread needs one. */
extern _Thread_local struct gp_tally *gp_thread_tally
	__attribute__((visibility("hidden")));

/* The gp_ticks that the calling thread has spent in draws and other work. */
uint64_t gp_work_ticks(void);

/* `now_ns` must have just been read, by a thread that has a tally. */
int64_t gp_work_ticks_to_ns(int64_t now_ns, uint64_t ticks);

/* NULL if there is no memory. Keeps errno. */
struct gp_tally *gp_tally_claim(void);

/* The calling thread's, or NULL. */
static inline struct gp_tally *gp_tally_get(void) {
	return gp_thread_tally ? gp_thread_tally : gp_tally_claim();
}

static inline void gp_tally_draw(struct gp_tally *tally) {
#ifdef __x86_64__
	/* Compilers make three instructions of the portable form. */
	__asm__("incl %0" : "+m"(tally->draws) : : "cc");
#else
	atomic_store_explicit(&tally->draws,
		atomic_load_explicit(&tally->draws, memory_order_relaxed) + 1,
		memory_order_relaxed);
#endif
}

/* These work on the calling thread's tally. */
void gp_tally_add(enum gp_total total, int64_t count);
void gp_tally_start(enum gp_total total);

/* Returns the call's length in nanoseconds, or 0 if it was not being timed. */
int64_t gp_tally_stop(enum gp_total total);

/* Something could not be measured, so this frame has no such total. */
void gp_tally_spoil(enum gp_total total);

/* A call never returned, so its time is unknown, or else every total is. */
void gp_tally_abandon_call(bool spoil_all);

/* In a forked child, where they are the parent's. */
void gp_tallies_abandon(void);

/* Moves a context's swaps from one thread to another; either may be NULL. */
void gp_tally_move_context(struct gp_tally *from, struct gp_tally *to);

/* Adds what is new to `sum`. A call in progress counts until `now_ns`. */
void gp_tally_take(
	struct gp_tally *tally, int64_t now_ns, struct gp_totals *sum);

/* The same for each thread that does not swap, has ended, or is long away. */
void gp_tally_take_background(int64_t now_ns, struct gp_totals *sum);

#endif
