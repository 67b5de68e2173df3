#ifndef TESTS_MALI_SIM_WORK_H
#define TESTS_MALI_SIM_WORK_H

#include <stdint.h>

/*
 * Queues `units` of work, which the GPU gets through evenly in `duration_ns`
 * once it has finished what came before. Returns when that will be, on
 * CLOCK_MONOTONIC. From the first call on, a dump's values are multiplied by
 * the units done since the dump before it.
 */
int64_t malisim_submit(uint32_t units, int64_t duration_ns);

#endif
