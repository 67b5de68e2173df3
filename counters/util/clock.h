#ifndef GP_COUNTERS_UTIL_CLOCK_H
#define GP_COUNTERS_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define GP_NS_PER_MS INT64_C(1000000)
#define GP_NS_PER_S INT64_C(1000000000)

/* Negative if a sandbox denies the call. */
static inline int64_t gp_clock_ns(clockid_t clock) {
	struct timespec now;
	if (clock_gettime(clock, &now) != 0) {
		return -1;
	}
	return now.tv_sec * GP_NS_PER_S + now.tv_nsec;
}

/* Every time in gpuprof is on this clock unless its name says otherwise. */
static inline int64_t gp_now_ns(void) {
	return gp_clock_ns(CLOCK_MONOTONIC);
}

/* Of a thread of this process, or the caller for 0. Negative if it ended. */
static inline int64_t gp_thread_cpu_ns(pid_t id) {
	/* The clock's number is made as in pthread_getcpuclockid. */
	return gp_clock_ns(id == 0 ? CLOCK_THREAD_CPUTIME_ID
				   : (clockid_t)(~(unsigned)id << 3 | 6));
}

static inline double gp_ns_to_ms(int64_t ns) {
	return (double)ns / (double)GP_NS_PER_MS;
}

static inline struct timespec gp_timespec(int64_t ns) {
	return (struct timespec){
		.tv_sec = (time_t)(ns / GP_NS_PER_S),
		.tv_nsec = (long)(ns % GP_NS_PER_S),
	};
}

static inline void gp_sleep_ns(int64_t ns) {
	struct timespec span = gp_timespec(ns);
	nanosleep(&span, NULL);
}

#endif
