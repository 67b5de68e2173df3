#ifndef TESTS_MALI_PLAY_H
#define TESTS_MALI_PLAY_H

#include "tests/support/run.h"
#include "tests/support/table.h"

#define MALISIM BUILD_DIR "/tests/mali/libmalisim.so"
#define NULL_GAME(...) LIST(BUILD_DIR "/tests/mali/null_game", __VA_ARGS__)

/*
 * A game under the shim, on a profile of the stand-in. The null game plays on
 * the steady clock.
 */
struct play {
	const char *profile;
	const char *counters; /* "Tiles" if not given */
	const char *fault;
	const char *const *env;
	const char *const *game; /* 6 frames of the null game if not given */
	bool free_running; /* without GPUPROF_SYNC */
};

struct capture {
	struct run run;
	struct table log;
};

struct capture play(struct play how);

/* The cells of a tab-separated file's lines, without comments. */
struct tsv_row {
	char *cells[8];
	struct tsv_row *next;
};

struct tsv_row *tsv_read(const char *path);

/* A value from golden/ for the profile's GPU, by a name of Arm's. */
double golden(const char *profile, const char *name);

/* A letter for each row: '#' if it holds `value`, '.' if empty, else '?'. */
char *picture(const struct table *log, const char *column, double value);

/* Expects one message of gpuprof's, with all of `parts` in it. */
void expect_message(const struct run *run, const char *const *parts);

#endif
