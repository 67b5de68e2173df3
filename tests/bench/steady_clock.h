#ifndef TESTS_BENCH_STEADY_CLOCK_H
#define TESTS_BENCH_STEADY_CLOCK_H

/*
 * A game that exports its symbols can stop the whole process's monotonic clock,
 * and move it by hand. What a tool does at intervals then costs the same for
 * each frame, however slow or busy the machine is.
 */

/* The clock moves on by `ms`, of which this thread has run for one. */
void steady_clock_step(int ms);

/* It runs again, from where it stands. */
void steady_clock_release(void);

#endif
