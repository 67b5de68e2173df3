#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "tests/passes/play.h"

struct capture play(const char *const *argv, const char *const *env) {
	struct run ended =
		run_profiled((struct launch){.argv = argv, .env = env});
	return (struct capture){
		.run = ended,
		.log = table_read("log.csv"),
		.passes = table_read("log.passes.csv"),
	};
}

char *cells(const struct table *passes, size_t frame, const char *column) {
	char *text = format("%s", "");
	for (size_t row = 0; row < passes->rows; row++) {
		if (table_number(passes, row, "frame") == (double)frame) {
			text = format(
				"%s%s|", text, table_text(passes, row, column));
		}
	}
	return text;
}

void expect_cells(const struct table *passes, size_t frame, const char *column,
	const char *expected) {
	const char *found = cells(passes, frame, column);
	cr_expect_str_eq(found, expected,
		"%s in frame %zu is\n%.300s, not\n%.300s", column, frame, found,
		expected);
}

char *repeat(const char *text, size_t count) {
	char *all = calloc(count * strlen(text) + 1, 1);
	for (char *end = all; count > 0; count--) {
		end = stpcpy(end, text);
	}
	return all;
}
