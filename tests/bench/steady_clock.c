#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/bench/steady_clock.h"

static _Atomic int64_t steady_ns; /* 0 while the clock runs */
static _Atomic int64_t ahead_ns; /* of the real one, once it is released */
static _Thread_local int64_t cpu_ns; /* 0 but on the thread that steps */

int clock_gettime(clockid_t clock, struct timespec *now) {
	if (clock == CLOCK_MONOTONIC && steady_ns != 0) {
		*now = gp_timespec(steady_ns);
		return 0;
	}
	/* A CPU clock is a system call anyway, which is to be counted. */
	int status = (int)syscall(SYS_clock_gettime, clock, now);
	if (clock == CLOCK_THREAD_CPUTIME_ID && cpu_ns != 0) {
		*now = gp_timespec(cpu_ns);
	} else if (clock == CLOCK_MONOTONIC && ahead_ns != 0) {
		*now = gp_timespec(
			now->tv_sec * GP_NS_PER_S + now->tv_nsec + ahead_ns);
	}
	return status;
}

void steady_clock_step(int ms) {
	steady_ns = gp_now_ns() + ms * GP_NS_PER_MS;
	cpu_ns = (cpu_ns != 0 ? cpu_ns : gp_clock_ns(CLOCK_THREAD_CPUTIME_ID)) +
		GP_NS_PER_MS;
}

void steady_clock_release(void) {
	if (steady_ns != 0) {
		struct timespec real;
		syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &real);
		ahead_ns = steady_ns - real.tv_sec * GP_NS_PER_S - real.tv_nsec;
		steady_ns = 0;
		cpu_ns = 0;
	}
}
