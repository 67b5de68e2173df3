#include <errno.h>
#include <sys/resource.h>

#include "counters/calls/ledger.h"
#include "counters/util/clock.h"

/* Less idle time than this is the clocks' disagreement, or an interrupt. */
#define LEAST_IDLE_NS 50000
#define SLOW_DRAW_NS GP_NS_PER_MS
/* Beyond this, the overlay has made a threaded driver do the game's work. */
#define OVERLAY_NS (2 * GP_NS_PER_MS)

/* If a sandbox denies the call, the thread may always have blocked. */
static bool has_blocked(struct gp_ledger *ledger, long times_blocked) {
	struct rusage usage;
	if (times_blocked == 0) {
		int failure = getrusage(RUSAGE_THREAD, &usage);
		times_blocked = failure ? -1 : usage.ru_nvcsw;
	}
	bool blocked =
		times_blocked < 0 || times_blocked != ledger->times_blocked;
	ledger->times_blocked = times_blocked;
	return blocked;
}

void gp_ledger_lap(struct gp_ledger *ledger, struct gp_lap_end end,
	enum gp_place place, int64_t call_ns) {
	int64_t idle_ns =
		end.ns - ledger->lap_ns - (end.cpu_ns - ledger->lap_cpu_ns);
	bool known = ledger->lap_ns != 0 && end.cpu_ns >= 0;
	ledger->lap_ns = end.cpu_ns >= 0 ? end.ns : 0;
	ledger->lap_cpu_ns = end.cpu_ns;
	struct gp_ledger_totals *totals = &ledger->totals;
	int64_t in_call_ns = 0;
	if (known && idle_ns >= LEAST_IDLE_NS) {
		in_call_ns = idle_ns < call_ns ? idle_ns : call_ns;
		totals->idle_ns[place] += in_call_ns;
		totals->idle_ns[GP_PLACE_GAME] += idle_ns - in_call_ns;
		bool blocked = has_blocked(ledger, end.times_blocked);
		if (blocked) {
			totals->sleep_ns += idle_ns - in_call_ns;
			totals->driver_wait_ns +=
				place == GP_PLACE_ASKED ? 0 : in_call_ns;
		}
	} else if (end.times_blocked != 0) {
		ledger->times_blocked = end.times_blocked;
	}
	int64_t running_ns = call_ns - in_call_ns;
	if (place == GP_PLACE_DRAW && running_ns >= SLOW_DRAW_NS) {
		totals->slow_draw_ns += running_ns;
	} else if (place == GP_PLACE_OVERLAY && running_ns > OVERLAY_NS) {
		totals->call_ns[GP_PLACE_OVERLAY] -= running_ns - OVERLAY_NS;
		totals->call_ns[GP_PLACE_DRAW] += running_ns - OVERLAY_NS;
		totals->slow_draw_ns += running_ns - OVERLAY_NS;
	}
}

void gp_ledger_lap_now(struct gp_ledger *ledger, int64_t now_ns,
	enum gp_place place, int64_t call_ns) {
	if (ledger->lap_ns == 0) {
		return;
	}
	int game_errno = errno;
	struct gp_lap_end end = {
		.ns = now_ns, .cpu_ns = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID)};
	gp_ledger_lap(ledger, end, place, call_ns);
	errno = game_errno;
}
