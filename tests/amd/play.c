#include <criterion/criterion.h>
#include <math.h>

#include "tests/amd/play.h"

struct table play_triangles(const char *api, int frames, const char *const *env,
	struct run *ended) {
	*ended = run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, GAME("triangles"), api,
			format("%d", frames), "3"),
		.env = env,
	});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, (size_t)frames);
	return log;
}

size_t count_exact_cells(
	const struct table *log, const char *column, double per_draw) {
	for (size_t row = 0; row < log->rows; row++) {
		double value = table_number(log, row, column);
		double expected = per_draw * (double)(row + 1);
		cr_expect(isnan(value) || value == expected,
			"%s of frame %zu is %.0f, not %.0f", column, row + 1,
			value, expected);
	}
	return table_filled(log, column);
}
