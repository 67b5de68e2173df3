#ifndef GP_COUNTERS_GPU_TIME_H
#define GP_COUNTERS_GPU_TIME_H

#include "counters/source.h"
#include "counters/util/clock.h"

/* What each API's timer shares: its two counters, and the GPU's clock. */

/* The counters' keys. */
enum gp_gpu_time_key {
	GP_GPU_TIME,
	GP_GPU_LATENCY,
	GP_GPU_TIME_KEYS,
};

void gp_gpu_time_list(struct gp_catalogue *catalogue, struct gp_source *source,
	enum gp_gpu_time_key key, unsigned presets);
bool gp_gpu_time_knows(const char *name);
bool gp_gpu_time_can_cut(const struct gp_counter *counter);

/* NaN leaves a cell empty. */
void gp_gpu_time_fill(const struct gp_request *request, struct gp_frame *frame,
	double gpu_ms, double latency_ms);

/* The signed difference of two readings of a clock that wraps. */
static inline int64_t gp_gpu_ticks_between(
	unsigned bits, uint64_t from, uint64_t to) {
	unsigned unused = 64 - bits;
	return (int64_t)((to - from) << unused) >> unused;
}

#define GP_GPU_READING_ERROR_NS (GP_NS_PER_MS / 2)

/* The GPU's and the CPU's clock at one moment. */
struct gp_gpu_reading {
	uint64_t ticks;
	int64_t cpu_ns; /* 0 if there is none */
};

struct gp_gpu_clock {
	struct gp_gpu_reading reading;
	int64_t next_reading_ns;
};

/* Right after a reading that began at `before_ns`. 0 ticks if it failed. */
void gp_gpu_clock_note(
	struct gp_gpu_clock *clock, int64_t before_ns, uint64_t ticks);

/*
 * From the frame's swap call until `since_ms` after the reading, which may be
 * negative. NaN if there is no reading.
 */
double gp_gpu_latency_ms(struct gp_gpu_reading at, double since_ms,
	const struct gp_frame *frame);

#endif
