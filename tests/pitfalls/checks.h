#ifndef TESTS_PITFALLS_CHECKS_H
#define TESTS_PITFALLS_CHECKS_H

#include <criterion/criterion.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

#define FIXTURE(name) BUILD_DIR "/tests/pitfalls/" name
#define HABIT(name, api) .argv = LIST(FIXTURE("habits"), name, api)

/* Reads and removes the log, whose surfaces each count from frame 1. */
struct table take_log(size_t rows);

/*
 * Frame n drew n triangles. A surface's first frame is not measured, nor are
 * the frames in `unmeasured`, which is like " 4 5 ".
 */
void expect_vertices(const struct table *log, const char *unmeasured);

/* The game has `rows` rows, each with its vertices. */
struct run expect_exact_log(struct launch launch, size_t rows);

/* Runs it with and without the shim, and gives the output that both share. */
const char *expect_same_output(struct launch launch);

#endif
