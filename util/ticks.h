#ifndef GP_UTIL_TICKS_H
#define GP_UTIL_TICKS_H

#include "util/clock.h"

/* The cheapest steady clock. Only a comparison with gp_now_ns gives its rate.
 */
static inline uint64_t gp_ticks(void) {
#if defined(__x86_64__) || defined(__i386__)
	return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
	uint64_t ticks;
	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
#else
	return (uint64_t)gp_now_ns();
#endif
}

#endif
