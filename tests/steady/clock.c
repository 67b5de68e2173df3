/*
 * A preloaded clock on which work takes no time, so that a game's timing is the
 * same on any machine under any load. Time passes only while the main thread
 * sleeps. It then jumps from the end of one thread's sleep to the next, and
 * each time waits until all threads are asleep again.
 */
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/steady/rest.h"
#include "tests/support/next.h"

#define EXPORT __attribute__((visibility("default")))

/* No two readings are alike. */
#define READING_NS 100

static _Atomic int64_t now_ns = 1000000 * GP_NS_PER_S;

static struct sleeper {
	_Atomic uint32_t *_Atomic futex; /* NULL while the place is free */
	_Atomic int64_t until_ns; /* 0 once it has been woken */
} sleepers[32];

static int64_t ns_of(const struct timespec *time) {
	return time->tv_sec * GP_NS_PER_S + time->tv_nsec;
}

static void move_to(int64_t ns) {
	if (ns > now_ns) {
		now_ns = ns;
	}
}

static struct sleeper *first_to_wake(int64_t by_ns) {
	struct sleeper *first = NULL;
	for (size_t i = 0; i < GP_LENGTH(sleepers); i++) {
		int64_t until_ns = sleepers[i].until_ns;
		if (until_ns != 0 && until_ns <= by_ns) {
			first = &sleepers[i];
			by_ns = until_ns;
		}
	}
	return first;
}

/* The kernel's count of these is how gpuprof knows that a thread slept. */
static void give_up_the_core(void) {
	struct rusage before, after;
	getrusage(RUSAGE_THREAD, &before);
	do {
		select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = 10});
		getrusage(RUSAGE_THREAD, &after);
	} while (after.ru_nvcsw == before.ru_nvcsw);
}

static void let_time_pass(
	_Atomic uint32_t *futex, uint32_t value, int64_t until_ns) {
	give_up_the_core();
	for (await_other_threads(); *futex == value; await_other_threads()) {
		struct sleeper *first = first_to_wake(until_ns);
		if (!first) {
			move_to(until_ns);
			return;
		}
		move_to(atomic_exchange(&first->until_ns, 0));
		REAL(syscall)(SYS_futex, first->futex, FUTEX_WAKE_PRIVATE, 1);
	}
}

/* Like a real wait on a futex, this may end early. */
static void wait_on(_Atomic uint32_t *futex, uint32_t value, int64_t until_ns) {
	if (gettid() == getpid()) {
		let_time_pass(futex, value, until_ns);
		return;
	}
	for (size_t i = 0; i < GP_LENGTH(sleepers); i++) {
		struct sleeper *sleeper = &sleepers[i];
		_Atomic uint32_t *none = NULL;
		if (atomic_compare_exchange_strong(
			    &sleeper->futex, &none, futex)) {
			sleeper->until_ns = until_ns;
			REAL(syscall)(SYS_futex, futex, FUTEX_WAIT_PRIVATE,
				value, NULL);
			sleeper->until_ns = 0;
			sleeper->futex = NULL;
			return;
		}
	}
	abort();
}

static int sleep_until(int64_t until_ns) {
	_Atomic uint32_t futex = 0;
	do {
		wait_on(&futex, 0, until_ns);
	} while (now_ns < until_ns);
	return 0;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *time) {
	if (clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW) {
		*time = gp_timespec(atomic_fetch_add(&now_ns, READING_NS));
		return 0;
	}
	if (clock == CLOCK_THREAD_CPUTIME_ID) {
		*time = gp_timespec(READING_NS);
		return 0;
	}
	return REAL(clock_gettime)(clock, time);
}

EXPORT int clock_nanosleep(clockid_t clock, int flags,
	const struct timespec *time, struct timespec *left) {
	return sleep_until(ns_of(time) + (flags & TIMER_ABSTIME ? 0 : now_ns));
}

EXPORT int nanosleep(const struct timespec *span, struct timespec *left) {
	return sleep_until(now_ns + ns_of(span));
}

EXPORT int usleep(useconds_t us) {
	return sleep_until(now_ns + us * INT64_C(1000));
}

EXPORT int poll(struct pollfd *files, nfds_t count, int timeout_ms) {
	if (timeout_ms <= 0) {
		return REAL(poll)(files, count, timeout_ms);
	}
	if (REAL(poll)(files, count, 0) == 0) {
		sleep_until(now_ns + timeout_ms * GP_NS_PER_MS);
	}
	return REAL(poll)(files, count, 0);
}

/* This is how gpuprof's threads wait for work, and for each other. */
EXPORT long syscall(long number, ...) {
	long words[6];
	va_list arguments;
	va_start(arguments, number);
	for (size_t i = 0; i < GP_LENGTH(words); i++) {
		words[i] = va_arg(arguments, long);
	}
	va_end(arguments);
	if (number == SYS_futex && (int)words[1] == FUTEX_WAIT_PRIVATE &&
		words[3] != 0) {
		int64_t until_ns =
			now_ns + ns_of((const struct timespec *)words[3]);
		wait_on((_Atomic uint32_t *)words[0], (uint32_t)words[2],
			until_ns);
		if (now_ns < until_ns) {
			return 0;
		}
		errno = ETIMEDOUT;
		return -1;
	}
	return REAL(syscall)(number, words[0], words[1], words[2], words[3],
		words[4], words[5]);
}
