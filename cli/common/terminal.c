#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "counters/util/text.h"

#define SCREEN_WIDTH 80
#define REPLACEMENT "\xef\xbf\xbd"

/* main() sets a UTF-8 locale for this. */
static int width_of(struct gp_character character) {
	int width = character.is_plain ? wcwidth((wchar_t)character.code) : 1;
	return width < 0 ? 1 : width;
}

/* Prints as much as fits in `room` columns, and returns what it took. */
static int print_within(FILE *out, const char *text, int room) {
	int used = 0;
	while (*text != '\0') {
		struct gp_character next = gp_character_at(text);
		if (width_of(next) > room - used) {
			break;
		}
		if (next.is_plain) {
			fwrite(text, 1, next.length, out);
		} else {
			fputc('?', out);
		}
		used += width_of(next);
		text += next.length;
	}
	return used;
}

void gp_print_text(FILE *out, const char *text) {
	print_within(out, text, gp_text_width(text));
}

void gp_print_row(FILE *out, const char *row) {
	for (struct gp_character next; *row != '\0'; row += next.length) {
		next = gp_character_at(row);
		if (next.is_plain || *row == '\t') {
			fwrite_unlocked(row, 1, next.length, out);
		} else {
			fputc('?', out);
		}
	}
	fputc('\n', out);
}

void gp_print_json_text(FILE *out, const char *json) {
	for (struct gp_character next; *json != '\0'; json += next.length) {
		next = gp_character_at(json);
		if ((next.is_plain && *json != '<') || *json == '\n') {
			fwrite_unlocked(json, 1, next.length, out);
		} else {
			fprintf(out, "\\u%04" PRIx32, next.code);
		}
	}
}

void gp_print_cell(FILE *out, const char *text, int width) {
	bool cut = gp_text_width(text) > width;
	int used = print_within(out, text, width - cut) + cut;
	fprintf(out, "%s%*s", cut ? "~" : "", width - used, "");
}

int gp_print_word(FILE *out, const char *word, int column, int indent) {
	int width = gp_text_width(word);
	if (column > indent && column + 1 + width > SCREEN_WIDTH) {
		fprintf(out, "\n%*s", indent, "");
		column = indent - 1;
	} else {
		fputc(' ', out);
	}
	gp_print_text(out, word);
	return column + 1 + width;
}

void gp_print_paragraph(FILE *out, const char *prefix, const char *text) {
	char *copy = gp_format("%s", text), *rest = copy;
	int indent = fprintf(out, "%s", prefix);
	const char *first = strsep(&rest, " ");
	gp_print_text(out, first);
	int column = indent + gp_text_width(first);
	while (rest) {
		column = gp_print_word(out, strsep(&rest, " "), column, indent);
	}
	fputc('\n', out);
	free(copy);
}

int gp_text_width(const char *text) {
	int width = 0;
	while (*text != '\0') {
		struct gp_character next = gp_character_at(text);
		width += width_of(next);
		text += next.length;
	}
	return width;
}

char *gp_text_to_utf8(const char *text) {
	char *copy = gp_alloc(strlen(text) + 1, strlen(REPLACEMENT));
	char *end = copy;
	while (*text != '\0') {
		struct gp_character next = gp_character_at(text);
		end = next.is_valid ? mempcpy(end, text, next.length)
				    : stpcpy(end, REPLACEMENT);
		text += next.length;
	}
	return copy;
}
