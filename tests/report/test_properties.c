#include <ctype.h>

#include "cli/common/capture/capture.h"
#include "cli/common/capture/cell.h"
#include "tests/report/commands.h"
#include "tests/support/random.h"

#define ROWS 12
#define COLUMNS 4

struct dialect {
	char separator, decimal_mark;
	const char *line_end;
	bool byte_order_mark, title, capitals;
};

static struct dialect random_dialect(void) {
	static const char *const line_ends[] = {"\n", "\r\n", "\r"};
	return (struct dialect){",;\t"[random_below(3)], ".,"[random_below(2)],
		line_ends[random_below(3)], random_below(2), random_below(2),
		random_below(2)};
}

static char *random_number(void) {
	double value = drand48() * pow(10, random_below(15));
	return format(
		random_below(4) ? "%.*f" : "%.*e", random_below(10), value);
}

static void put_cell(FILE *out, const struct dialect *dialect, char *text) {
	for (char *next = text; *next; next++) {
		*next = *next == '.' ? dialect->decimal_mark : *next;
		*next = dialect->capitals ? toupper(*next) : *next;
	}
	bool quoted = strchr(text, dialect->separator) || !random_below(8);
	fprintf(out, quoted ? "%*s\"%s\"" : "%*s%s", random_below(2), "", text);
}

/* Fills `values` with what it wrote, as strtod reads it. */
static char *random_log(double values[ROWS][COLUMNS]) {
	static const char *const names[COLUMNS] = {"frame_ms", "a", "b", "c"};
	struct dialect dialect = random_dialect();
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	fprintf(out, "%s%s%s", dialect.byte_order_mark ? "\xef\xbb\xbf" : "",
		dialect.title ? "My \"run\"; take 2, fixed" : "",
		dialect.title ? dialect.line_end : "");
	for (int row = -1; row < ROWS; row++) {
		put_cell(out, &dialect,
			row < 0 ? strdup("frame") : format("%d", row));
		for (int i = 0; i < COLUMNS; i++) {
			char *cell =
				random_below(5) ? random_number() : strdup("");
			if (row >= 0) {
				values[row][i] =
					*cell ? strtod(cell, NULL) : NAN;
			}
			fputc(dialect.separator, out);
			put_cell(out, &dialect,
				row < 0 ? strdup(names[i]) : cell);
		}
		fputs(dialect.line_end, out);
		fputs(random_below(8) ? "" : dialect.line_end, out);
	}
	fclose(out);
	return text;
}

static struct gp_capture *read_text(char *text, size_t length) {
	FILE *file = fmemopen(text, length, "r");
	struct gp_capture *capture = gp_capture_read(file, "log");
	fclose(file);
	return capture;
}

static bool rows_match(const struct gp_capture *capture, size_t count,
	double values[ROWS][COLUMNS]) {
	for (size_t row = 0; row < count; row++) {
		for (size_t i = 0; i < COLUMNS; i++) {
			double got = gp_column_at(
				&capture->columns[GP_COLUMN_FRAME_MS + i], row);
			if (isnan(got) ? !isnan(values[row][i])
				       : got != values[row][i]) {
				return false;
			}
		}
	}
	return true;
}

Test(properties, any_dialect_gives_exactly_the_values_written) {
	for (int seed = 0; seed < 500; seed++) {
		srand48(seed);
		double values[ROWS][COLUMNS];
		char *text = random_log(values);
		struct gp_capture *capture = read_text(text, strlen(text));
		cr_assert(capture && capture->row_count == ROWS &&
				rows_match(capture, ROWS, values),
			"seed %d:\n%s", seed, text);
		gp_capture_destroy(capture);
	}
}

Test(properties, a_log_cut_anywhere_keeps_its_whole_rows) {
	scratch();
	cr_assert(freopen("messages", "w", stderr));
	for (int seed = 0; seed < 500; seed++) {
		srand48(seed);
		double values[ROWS][COLUMNS];
		char *text = random_log(values);
		size_t length =
			strlen(text) - 1 - random_below(strlen(text) / 2);
		/* A cut in the last cell may leave a bare exponent. */
		while (strchr("eE+-", text[length - 1])) {
			length--;
		}
		struct gp_capture *capture = read_text(text, length);
		cr_assert(capture && capture->row_count > 1 &&
				rows_match(capture, capture->row_count - 1,
					values),
			"seed %d:\n%.*s", seed, (int)length, text);
		gp_capture_destroy(capture);
	}
}

Test(properties, a_damaged_log_is_read_or_refused_with_its_line) {
	static const char damage[] = "\",;\t\r\n .-e9x\xff";
	scratch();
	cr_assert(freopen("messages", "w", stderr));
	size_t refused = 0;
	for (int seed = 0; seed < 1000; seed++) {
		srand48(seed);
		double values[ROWS][COLUMNS];
		char *text = random_log(values);
		size_t length = strlen(text);
		text[random_below(length)] =
			damage[random_below(sizeof(damage))];
		struct gp_capture *capture = read_text(text, length);
		cr_assert(!capture || capture->row_count <= ROWS + 1, "seed %d",
			seed);
		refused += !capture;
		gp_capture_destroy(capture);
	}
	cr_expect_gt(refused, 100);
	const char *messages = read_file("messages");
	cr_expect_eq(occurrences(messages, "\n"),
		occurrences(messages, "log, line ") +
			occurrences(messages, "only text"));
}

Test(properties, numbers_round_as_strtod_does) {
	srand48(1);
	for (int i = 0; i < 100000; i++) {
		char *text = format("%s%s", i % 2 ? "-" : "", random_number());
		double value;
		char mark;
		if (!gp_cell_number(text, &value, &mark) ||
			value != strtod(text, NULL)) {
			cr_assert_fail("%s was read as %.17g", text, value);
		}
	}
}
