#ifndef GP_COUNTERS_HITCH_LOW_H
#define GP_COUNTERS_HITCH_LOW_H

#include <stddef.h>

/* So many frames took this long. */
struct gp_time_count {
	double ms;
	size_t count;
};

/*
 * The 1% low, if `one_in` is 100: 1000 over the mean time of that share of the
 * slowest frames, rounded up. The list needs to hold only those.
 */
static inline double gp_low_fps(const struct gp_time_count *slowest_first,
	size_t frame_count, size_t one_in) {
	size_t wanted = (frame_count + one_in - 1) / one_in;
	double sum_ms = 0;
	for (size_t left = wanted; left > 0; slowest_first++) {
		size_t taken = slowest_first->count < left
			? slowest_first->count
			: left;
		sum_ms += slowest_first->ms * (double)taken;
		left -= taken;
	}
	return 1000 * (double)wanted / sum_ms;
}

#endif
