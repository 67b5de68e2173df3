#include <criterion/criterion.h>
#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

/* Each assertion is a message to Criterion's runner: too slow for a cell. */
#define REQUIRE(condition, ...) \
	do { \
		if (!(condition)) { \
			cr_assert_fail(__VA_ARGS__); \
		} \
	} while (0)

static void add_cell(void *text, size_t length, void *data) {
	struct table *table = data;
	size_t count = table->cell_count++;
	if ((count & (count - 1)) == 0) {
		char **cells = reallocarray(
			table->cells, count * 2 + 1, sizeof(*cells));
		REQUIRE(cells, "out of memory");
		table->cells = cells;
	}
	table->cells[count] = length ? strndup(text, length) : "";
}

static void end_row(int terminator, void *data) {
	struct table *table = data;
	if (table->columns == 0) {
		table->columns = table->cell_count;
		return;
	}
	table->rows++;
	REQUIRE(table->cell_count == (table->rows + 1) * table->columns,
		"row %zu is not as long as the header", table->rows);
}

struct table table_read(const char *path) {
	char *text = read_file(path);
	size_t length = strlen(text);
	cr_assert(length > 0 && text[length - 1] == '\n',
		"%s does not end in a whole row", path);

	struct table table = {0};
	struct csv_parser parser;
	csv_init(&parser, CSV_STRICT);
	cr_assert_eq(
		csv_parse(&parser, text, length, add_cell, end_row, &table),
		length, "%s is not CSV", path);
	csv_free(&parser);
	free(text);
	return table;
}

static size_t find_column(const struct table *table, const char *column) {
	size_t i = 0;
	while (i < table->columns && strcmp(table->cells[i], column) != 0) {
		i++;
	}
	return i;
}

bool table_has(const struct table *table, const char *column) {
	return find_column(table, column) < table->columns;
}

const char *table_text(
	const struct table *table, size_t row, const char *column) {
	size_t index = find_column(table, column);
	REQUIRE(index < table->columns, "no column %s", column);
	REQUIRE(row < table->rows, "no row %zu of %zu", row, table->rows);
	return table->cells[(row + 1) * table->columns + index];
}

double table_number(const struct table *table, size_t row, const char *column) {
	const char *text = table_text(table, row, column);
	if (text[0] == '\0') {
		return NAN;
	}
	char *end = NULL;
	double number = strtod(text, &end);
	REQUIRE(*end == '\0' && isfinite(number), "%s holds '%s'", column,
		text);
	return number;
}

size_t table_filled(const struct table *table, const char *column) {
	size_t filled = 0;
	for (size_t row = 0; row < table->rows; row++) {
		filled += table_text(table, row, column)[0] != '\0';
	}
	return filled;
}

size_t table_count(
	const struct table *table, const char *column, double value) {
	size_t count = 0;
	for (size_t row = 0; row < table->rows; row++) {
		count += table_number(table, row, column) == value;
	}
	return count;
}
