#include <stdio.h>
#include <string.h>

#include "tests/pitfalls/checks.h"

struct table take_log(size_t rows) {
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, rows, "%zu rows, not %zu", log.rows, rows);
	int frames[8] = {0};
	for (size_t row = 0; row < rows; row++) {
		int surface = (int)table_number(&log, row, "surface");
		cr_assert(surface >= 1 && surface < 8);
		cr_assert_eq(
			table_number(&log, row, "frame"), ++frames[surface]);
	}
	remove("log.csv");
	remove("log.json");
	return log;
}

void expect_vertices(const struct table *log, const char *unmeasured) {
	for (size_t row = 0; row < log->rows; row++) {
		int frame = (int)table_number(log, row, "frame");
		bool measured =
			frame > 1 && !strstr(unmeasured, format(" %d ", frame));
		const char *expected = measured ? format("%d", 3 * frame) : "";
		const char *logged = table_text(log, row, "vertices");
		cr_assert_str_eq(logged, expected,
			"frame %d has '%s' vertices, not '%s'", frame, logged,
			expected);
	}
}

struct run expect_exact_log(struct launch launch, size_t rows) {
	struct run game = run_profiled(launch);
	struct table log = take_log(rows);
	expect_vertices(&log, "");
	return game;
}

const char *expect_same_output(struct launch launch) {
	struct run alone = run(launch);
	cr_assert_eq(
		alone.status, 0, "it fails without the shim:\n%s", alone.err);
	struct run profiled = run_profiled(launch);
	cr_assert_str_eq(profiled.out, alone.out,
		"with the shim:\n%s\nwithout:\n%s", profiled.out, alone.out);
	return alone.out;
}
