/* A GPU that takes time, so that a dump at the wrong moment shows. */
#include "tests/mali/sim/work.h"
#include "counters/util/clock.h"
#include "tests/mali/sim/sim.h"

struct batch {
	int64_t start_ns, end_ns;
	uint64_t units_before, units;
};

static struct batch batches[64];
static size_t batch_count;
static uint64_t dumped, taken = 1;

EXPORT int64_t malisim_submit(uint32_t units, int64_t duration_ns) {
	sim_lock();
	struct batch last = batches[(batch_count - 1) % GP_LENGTH(batches)];
	int64_t now = gp_now_ns();
	int64_t start = now > last.end_ns ? now : last.end_ns;
	batches[batch_count++ % GP_LENGTH(batches)] = (struct batch){start,
		start + duration_ns, last.units_before + last.units, units};
	sim_unlock();
	return start + duration_ns;
}

static uint64_t units_done(void) {
	int64_t now = gp_now_ns();
	for (size_t i = batch_count; i-- > 0;) {
		const struct batch *batch = &batches[i % GP_LENGTH(batches)];
		if (now >= batch->end_ns) {
			return batch->units_before + batch->units;
		}
		if (now >= batch->start_ns) {
			return batch->units_before +
				batch->units * (now - batch->start_ns) /
				(batch->end_ns - batch->start_ns);
		}
	}
	return 0;
}

void work_take(void) {
	if (batch_count > 0) {
		taken = units_done() - dumped;
		dumped += taken;
	}
}

uint64_t work_taken(void) {
	return taken;
}
