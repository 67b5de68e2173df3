#ifndef TESTS_STACKS_SPIN_H
#define TESTS_STACKS_SPIN_H

#include <time.h>

#define HITCH_MS 90

static inline double cpu_ms(void) {
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Uses that much CPU time, nearly all in its caller's own code. */
__attribute__((always_inline)) static inline void spin(double ms) {
	for (double until = cpu_ms() + ms; cpu_ms() < until;) {
		for (volatile int i = 0; i < 50000; i++) {
		}
	}
}

#endif
