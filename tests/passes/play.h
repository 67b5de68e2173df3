#ifndef TESTS_PASSES_PLAY_H
#define TESTS_PASSES_PLAY_H

#include "tests/support/run.h"
#include "tests/support/table.h"

/* The scripted game. Its first lines explain the letters of a script. */
#define STEPS BUILD_DIR "/tests/timer/steps"
#define EVERY_FRAME "GPUPROF_PASSES=1"

struct capture {
	struct run run;
	struct table log, passes;
};

struct capture play(const char *const *argv, const char *const *env);

/* That column of the frame's passes, with a '|' after each cell. */
char *cells(const struct table *passes, size_t frame, const char *column);

void expect_cells(const struct table *passes, size_t frame, const char *column,
	const char *expected);

char *repeat(const char *text, size_t count);

#endif
