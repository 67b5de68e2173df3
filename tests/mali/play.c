#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/mali/play.h"

static struct run run_emulated(struct launch launch) {
	const char *argv[8] = {SOURCE_DIR "/tests/mali/emulate"};
	for (size_t i = 1; launch.argv[i]; i++) {
		argv[i] = launch.argv[i];
	}
	launch.argv = argv;
	launch.preload = NULL;
	struct run ended = run(launch);
	cr_assert_eq(ended.status, 0, "%s", ended.err);
	return ended;
}

struct capture play(struct play how) {
	const char *env[16] = {
		format("MALISIM=%s", how.profile),
		format("MALISIM_FAULT=%s", how.fault ? how.fault : ""),
		format("GPUPROF_COUNTERS=%s",
			how.counters ? how.counters : "Tiles"),
		how.free_running ? "GPUPROF_SYNC" : "GPUPROF_SYNC=1",
	};
	for (size_t i = 0, used = 4; how.env && how.env[i]; i++) {
		cr_assert_lt(used + 1, GP_LENGTH(env));
		env[used++] = how.env[i];
	}
	if (file_exists("log.csv")) {
		remove("log.csv");
		remove("log.json");
		remove("log.passes.csv");
	}
	const char *const *game = how.game ? how.game : NULL_GAME("6", "0");
	bool is_null = strstr(game[0], "null_game");
	struct launch launch = {
		.argv = game,
		.env = env,
		.preload = is_null ? STEADY_CLOCK ":" MALISIM : MALISIM,
	};
	struct run ended = is_null && getenv("TEST_ARCH")
		? run_emulated(launch)
		: run_profiled(launch);
	return (struct capture){ended, table_read("log.csv")};
}

struct tsv_row *tsv_read(const char *path) {
	struct tsv_row *first = NULL, **link = &first;
	char *text = read_file(path);
	for (char *line; (line = strsep(&text, "\n"));) {
		if (line[0] == '\0' || line[0] == '#') {
			continue;
		}
		*link = calloc(1, sizeof(**link));
		for (size_t i = 0; i < GP_LENGTH((*link)->cells); i++) {
			(*link)->cells[i] = strsep(&line, "\t");
		}
		link = &(*link)->next;
	}
	cr_assert(first, "%s is empty", path);
	return first;
}

double golden(const char *profile, const char *name) {
	const char *path =
		format(SOURCE_DIR "/tests/mali/golden/%s.tsv", profile);
	if (!file_exists(path)) {
		/* The same GPU gives the same values under another driver. */
		path = format(SOURCE_DIR "/tests/mali/golden/%.*s-vinstr.tsv",
			(int)strcspn(profile, "-"), profile);
	}
	for (struct tsv_row *row = tsv_read(path); row; row = row->next) {
		if (strcmp(row->cells[0], name) == 0) {
			return atof(row->cells[2]);
		}
	}
	cr_assert_fail("%s has no %s", path, name);
	return NAN;
}

char *picture(const struct table *log, const char *column, double value) {
	char *letters = calloc(log->rows + 1, 1);
	for (size_t row = 0; row < log->rows; row++) {
		double cell = table_number(log, row, column);
		letters[row] = cell == value ? '#' : '?';
		if (isnan(cell)) {
			letters[row] = '.';
		}
	}
	return letters;
}

void expect_message(const struct run *run, const char *const *parts) {
	cr_expect_eq(occurrences(run->err, "gpuprof: "), 1, "%s", run->err);
	for (; *parts; parts++) {
		cr_expect(strstr(run->err, *parts), "no '%s' in: %s", *parts,
			run->err);
	}
}
