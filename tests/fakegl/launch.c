#include <criterion/criterion.h>
#include <string.h>

#include "tests/fakegl/launch.h"

struct table play(
	const char *const *argv, const char *const *env, struct run *ended) {
	*ended = run_profiled((struct launch){.argv = argv, .env = env});
	return table_read("log.csv");
}

void expect_column(const struct table *log, const char *column, double step,
	const char *frames) {
	cr_assert_eq(log->rows, strlen(frames));
	for (size_t row = 0; row < log->rows; row++) {
		const char *text = table_text(log, row, column);
		bool right = frames[row] == '.'
			? text[0] == '\0'
			: table_number(log, row, column) == step * (row + 1);
		cr_expect(right, "%s of frame %zu is '%s'", column, row + 1,
			text);
	}
}
