#ifndef GP_COUNTERS_CALLS_LEDGER_H
#define GP_COUNTERS_CALLS_LEDGER_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Where a thread that swaps has spent its time, and where it was off its core.
 * Only a system call tells the latter, so it is asked in laps: one ends before
 * a call if it has been long, and after a call that was slow.
 */

enum gp_place {
	GP_PLACE_GAME, /* outside any timed call */
	GP_PLACE_DRAW, /* draws, clears, flushes and swaps */
	GP_PLACE_UPLOAD,
	GP_PLACE_ASKED, /* calls that compile, or wait for the GPU */
	GP_PLACE_OVERLAY,
	GP_PLACE_COUNT,
};

/* A call this long may have waited, and can afford a system call. */
#define GP_LAP_CALL_NS 250000
/* A call after this long starts a lap, so no sleep is taken for its wait. */
#define GP_LAP_NS 1000000

/* These only grow. */
struct gp_ledger_totals {
	uint64_t draw_ticks; /* more of GP_PLACE_DRAW's `call_ns` */
	int64_t call_ns[GP_PLACE_COUNT];
	int64_t idle_ns[GP_PLACE_COUNT];
	/* The idle time of laps in which the thread gave up its core. */
	int64_t sleep_ns, driver_wait_ns;
	int64_t slow_draw_ns;
};

/* For its own thread alone. All zero is one that takes no laps. */
struct gp_ledger {
	struct gp_ledger_totals totals;
	int64_t lap_ns; /* when the lap began; 0 while no laps are taken */
	int64_t lap_cpu_ns;
	long times_blocked;
};

/* A moment on the monotonic clock and on the thread's CPU clock. */
struct gp_lap_end {
	int64_t ns;
	int64_t cpu_ns; /* negative if a sandbox has denied it */
	long times_blocked; /* 0 to have it read if it is needed */
};

/* Ends a lap whose last `call_ns` were in `place`. */
void gp_ledger_lap(struct gp_ledger *ledger, struct gp_lap_end end,
	enum gp_place place, int64_t call_ns);

/* The same, reading the CPU clock, if laps are being taken. Keeps errno. */
void gp_ledger_lap_now(struct gp_ledger *ledger, int64_t now_ns,
	enum gp_place place, int64_t call_ns);

static inline void gp_ledger_begin_call(
	struct gp_ledger *ledger, int64_t now_ns) {
	if (ledger->lap_ns != 0 && now_ns - ledger->lap_ns >= GP_LAP_NS) {
		gp_ledger_lap_now(ledger, now_ns, GP_PLACE_GAME, 0);
	}
}

static inline void gp_ledger_end_call(struct gp_ledger *ledger, int64_t now_ns,
	enum gp_place place, int64_t call_ns) {
	ledger->totals.call_ns[place] += call_ns;
	if (call_ns >= GP_LAP_CALL_NS) {
		gp_ledger_lap_now(ledger, now_ns, place, call_ns);
	}
}

#endif
