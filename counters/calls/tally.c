#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "counters/calls/tally.h"
#include "counters/util/clock.h"
#include "counters/util/ticks.h"

#define TIMING 1

/* A thread that has not swapped for this long may have turned to loading. */
#define AWAY_NS (250 * GP_NS_PER_MS)

_Thread_local struct gp_tally *gp_thread_tally;

/* Tallies are used again but never freed, so the list is walked unlocked. */
static struct gp_tally *_Atomic all_tallies;

static pthread_once_t watch_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;
static struct gp_tick_rate tick_rate;

static int64_t load_total(const struct gp_tally *tally, enum gp_total total) {
	return atomic_load_explicit(
		&tally->totals[total], memory_order_relaxed);
}

static void change_total(enum gp_total total, int64_t change) {
	struct gp_tally *tally = gp_tally_get();
	if (tally) {
		atomic_store_explicit(&tally->totals[total],
			load_total(tally, total) + change,
			memory_order_relaxed);
		atomic_store_explicit(
			&tally->totals_changed, true, memory_order_release);
	}
}

static bool is_timing(enum gp_total total) {
	const struct gp_tally *tally = gp_thread_tally;
	return tally && (load_total(tally, total) & TIMING);
}

void gp_tally_add(enum gp_total total, int64_t count) {
	change_total(total, 2 * count);
}

uint64_t gp_work_ticks(void) {
	const struct gp_tally *tally = gp_tally_get();
	return tally ? tally->work_ticks : 0;
}

int64_t gp_work_ticks_to_ns(int64_t now_ns, uint64_t ticks) {
	return gp_ticks_to_ns(&tick_rate, now_ns, ticks);
}

void gp_tally_start(enum gp_total total) {
	struct gp_tally *tally = gp_tally_get();
	if (!tally || is_timing(total)) {
		return;
	}
	int64_t now_ns = gp_now_ns();
	gp_ledger_begin_call(&tally->ledger, now_ns);
	tally->started_ns[total] = now_ns;
	change_total(total, TIMING - 2 * now_ns);
}

int64_t gp_tally_stop(enum gp_total total) {
	static const enum gp_place places[GP_TOTAL_TIMES] = {
		[GP_TOTAL_SHADER_TIME] = GP_PLACE_ASKED,
		[GP_TOTAL_UPLOAD_TIME] = GP_PLACE_UPLOAD,
		[GP_TOTAL_SYNC_TIME] = GP_PLACE_ASKED,
		[GP_TOTAL_DRAW_TIME] = GP_PLACE_DRAW,
	};
	if (!is_timing(total)) {
		return 0;
	}
	struct gp_tally *tally = gp_thread_tally;
	int64_t now_ns = gp_now_ns();
	int64_t call_ns = now_ns - tally->started_ns[total];
	change_total(total, 2 * now_ns - TIMING);
	if (total != GP_TOTAL_FIRST_DRAW_TIME) {
		gp_ledger_end_call(
			&tally->ledger, now_ns, places[total], call_ns);
	}
	return call_ns;
}

void gp_tally_spoil(enum gp_total total) {
	struct gp_tally *tally = gp_tally_get();
	if (tally) {
		atomic_fetch_or(&tally->unknown, 1U << total);
		tally->totals_changed = true;
	}
}

void gp_tally_abandon_call(bool spoil_all) {
	if (gp_thread_tally) {
		gp_thread_tally->ledger.lap_ns = 0;
	}
	for (enum gp_total total = 0; total < GP_TOTAL_COUNT; total++) {
		if (spoil_all || is_timing(total)) {
			gp_tally_spoil(total);
			gp_tally_stop(total);
		}
	}
}

static void end_thread(void *value) {
	struct gp_tally *tally = value;
	/* It may have been cancelled inside a call. */
	for (enum gp_total total = 0; total < GP_TOTAL_TIMES; total++) {
		gp_tally_stop(total);
	}
	tally->ledger.lap_ns = 0;
	gp_thread_tally = NULL;
	atomic_fetch_sub(&tally->users, 1);
}

void gp_tallies_abandon(void) {
	all_tallies = NULL;
	gp_thread_tally = NULL;
}

static void watch_threads(void) {
	gp_tick_rate_init(&tick_rate);
	has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
}

static struct gp_tally *reuse_or_create(void) {
	struct gp_tally *tally = all_tallies;
	for (; tally; tally = tally->next) {
		uint32_t none = 0;
		if (atomic_compare_exchange_strong(&tally->users, &none, 1)) {
			return tally;
		}
	}
	tally = calloc(1, sizeof(*tally));
	if (tally) {
		tally->users = 1;
		while (!atomic_compare_exchange_weak(
			&all_tallies, &tally->next, tally)) {
		}
	}
	return tally;
}

struct gp_tally *gp_tally_claim(void) {
	int game_errno = errno;
	pthread_once(&watch_once, watch_threads);
	struct gp_tally *tally = reuse_or_create();
	if (has_exit_key) {
		pthread_setspecific(exit_key, tally);
	}
	gp_thread_tally = tally;
	errno = game_errno;
	return tally;
}

void gp_tally_move_context(struct gp_tally *from, struct gp_tally *to) {
	if (to) {
		atomic_fetch_add(&to->users, 1);
		atomic_fetch_add(&to->swapping_contexts, 1);
	}
	if (from) {
		atomic_fetch_sub(&from->swapping_contexts, 1);
		atomic_fetch_sub(&from->users, 1);
	}
}

static void take_totals(
	struct gp_tally *tally, int64_t now_ns, struct gp_totals *sum) {
	for (enum gp_total total = 0; total < GP_TOTAL_COUNT; total++) {
		int64_t doubled = load_total(tally, total);
		if (doubled & TIMING) {
			doubled += 2 * now_ns - TIMING;
			tally->totals_changed = true;
		}
		/* It is less if the call began after `now_ns`. */
		if (doubled > tally->totals_taken[total]) {
			sum->totals[total] +=
				(doubled - tally->totals_taken[total]) / 2;
			tally->totals_taken[total] = doubled;
		}
	}
}

static bool has_news(const struct gp_tally *tally) {
	return tally->draws != tally->draws_taken || tally->totals_changed;
}

/* The caller has set `being_taken`. */
static void take_news(
	struct gp_tally *tally, int64_t now_ns, struct gp_totals *sum) {
	uint32_t draws = tally->draws;
	sum->totals[GP_TOTAL_DRAWS] +=
		draws - atomic_exchange(&tally->draws_taken, draws);
	if (atomic_exchange(&tally->totals_changed, false)) {
		take_totals(tally, now_ns, sum);
		sum->unknown |= atomic_exchange(&tally->unknown, 0);
	}
}

static void add_totals(struct gp_totals *sum, const struct gp_totals *more) {
	for (enum gp_total total = 0; total < GP_TOTAL_COUNT; total++) {
		sum->totals[total] += more->totals[total];
	}
	sum->unknown |= more->unknown;
}

void gp_tally_take(
	struct gp_tally *tally, int64_t now_ns, struct gp_totals *sum) {
	if ((!has_news(tally) && !tally->has_shared) ||
		atomic_flag_test_and_set(&tally->being_taken)) {
		return;
	}
	take_news(tally, now_ns, sum);
	if (tally->has_shared && tally == gp_thread_tally) {
		add_totals(sum, &tally->shared);
	}
	tally->has_shared = false;
	atomic_flag_clear(&tally->being_taken);
}

/* What the thread did before it counted as away is only for its own frame. */
static void take_while_away(
	struct gp_tally *tally, int64_t now_ns, struct gp_totals *sum) {
	if ((tally->has_shared && !has_news(tally)) ||
		atomic_flag_test_and_set(&tally->being_taken)) {
		return;
	}
	struct gp_totals news = {0};
	take_news(tally, now_ns, &news);
	if (atomic_exchange(&tally->has_shared, true)) {
		add_totals(sum, &news);
		add_totals(&tally->shared, &news);
	} else {
		tally->shared = news;
	}
	atomic_flag_clear(&tally->being_taken);
}

void gp_tally_take_background(int64_t now_ns, struct gp_totals *sum) {
	for (struct gp_tally *tally = all_tallies; tally; tally = tally->next) {
		if (tally->swapping_contexts == 0) {
			gp_tally_take(tally, now_ns, sum);
		} else if (tally != gp_thread_tally &&
			now_ns - tally->swapped_ns > AWAY_NS) {
			take_while_away(tally, now_ns, sum);
		}
	}
}
