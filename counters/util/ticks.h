#ifndef GP_COUNTERS_UTIL_TICKS_H
#define GP_COUNTERS_UTIL_TICKS_H

#include "counters/util/clock.h"

/* The cheapest steady clock. Its rate is found by comparing with gp_now_ns. */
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

/* On x86-64 this saves joining the counter's halves, which a draw notices. */
static inline void gp_ticks_store(uint64_t *ticks) {
#ifdef __x86_64__
	typedef uint32_t __attribute__((may_alias)) half;
	half *halves = (half *)ticks;
	__asm__ volatile("rdtsc; movl %%eax, %0; movl %%edx, %1"
		: "=m"(halves[0]), "=m"(halves[1])
		:
		: "rax", "rdx");
#else
	*ticks = gp_ticks();
#endif
}

/* Both clocks at one moment. The longer ago, the better the rate is known. */
struct gp_tick_rate {
	uint64_t ticks;
	int64_t ns;
};

static inline void gp_tick_rate_init(struct gp_tick_rate *rate) {
	rate->ns = gp_now_ns();
	rate->ticks = gp_ticks();
}

/* `now_ns` must have just been read. */
static inline int64_t gp_ticks_to_ns(
	const struct gp_tick_rate *rate, int64_t now_ns, uint64_t ticks) {
	double since = (double)(gp_ticks() - rate->ticks) + 1;
	return (int64_t)((double)ticks * (double)(now_ns - rate->ns) / since);
}

#endif
