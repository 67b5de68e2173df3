#ifndef TESTS_FAKEGL_LAUNCH_H
#define TESTS_FAKEGL_LAUNCH_H

#include "tests/support/run.h"
#include "tests/support/table.h"

#define FAKE_GAME BUILD_DIR "/tests/fakegl/fake-game"

/* Profiles the fake game, and reads its log. */
struct table play(
	const char *const *argv, const char *const *env, struct run *ended);

/*
 * `frames` has a character for each row: 'x' where frame n holds step * n, and
 * '.' where the cell is empty.
 */
void expect_column(const struct table *log, const char *column, double step,
	const char *frames);

#endif
