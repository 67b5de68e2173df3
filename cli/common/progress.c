#include <stdio.h>
#include <unistd.h>

#include "cli/common/progress.h"
#include "counters/util/clock.h"

#define QUIET_NS (300 * GP_NS_PER_MS)
#define PERIOD_NS (100 * GP_NS_PER_MS)

struct gp_progress gp_progress_start(const char *verb, uint64_t total) {
	return (struct gp_progress){
		.verb = verb,
		.total = total,
		.next_ns = isatty(STDERR_FILENO) ? gp_now_ns() + QUIET_NS
						 : INT64_MAX,
	};
}

void gp_progress_update(struct gp_progress *progress, uint64_t done) {
	if (progress->next_ns == INT64_MAX || gp_now_ns() < progress->next_ns) {
		return;
	}
	progress->next_ns = gp_now_ns() + PERIOD_NS;
	progress->shown = true;
	if (done <= progress->total && progress->total > 0) {
		fprintf(stderr, "\rgpuprof: %s %.0f%%", progress->verb,
			100 * (double)done / (double)progress->total);
	} else {
		fprintf(stderr, "\rgpuprof: %s %.0f MB", progress->verb,
			(double)done / 1e6);
	}
}

void gp_progress_clear(struct gp_progress *progress) {
	if (progress->shown) {
		fputs("\r\033[K", stderr);
		progress->shown = false;
	}
}
