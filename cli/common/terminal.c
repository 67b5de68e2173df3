#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "cli/common/memory.h"
#include "cli/common/terminal.h"

#define SCREEN_WIDTH 80
#define REPLACEMENT "\xef\xbf\xbd"

struct character {
	size_t length; /* in bytes */
	int width;
	bool valid, printable;
};

/* These turn the direction of the rest of the line. */
static bool is_direction_control(wchar_t code) {
	return (code >= 0x202a && code <= 0x202e) ||
		(code >= 0x2066 && code <= 0x2069);
}

/* main() sets a UTF-8 locale for this. */
static struct character decode(const char *text) {
	wchar_t code;
	mbstate_t state = {0};
	size_t length = mbrtowc(&code, text, strnlen(text, 4), &state);
	if (length > 4 || code > 0x10ffff) {
		return (struct character){.length = 1, .width = 1};
	}
	int width = is_direction_control(code) ? -1 : wcwidth(code);
	return (struct character){
		.length = length,
		.width = width < 0 ? 1 : width,
		.valid = true,
		.printable = width >= 0,
	};
}

/* Prints as much as fits in `room` columns, and returns what it took. */
static int print_within(FILE *out, const char *text, int room) {
	int used = 0;
	while (*text != '\0') {
		struct character next = decode(text);
		if (next.width > room - used) {
			break;
		}
		if (next.printable) {
			fwrite(text, 1, next.length, out);
		} else {
			fputc('?', out);
		}
		used += next.width;
		text += next.length;
	}
	return used;
}

void gp_print_text(FILE *out, const char *text) {
	print_within(out, text, gp_text_width(text));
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
		struct character next = decode(text);
		width += next.width;
		text += next.length;
	}
	return width;
}

char *gp_text_to_utf8(const char *text) {
	char *copy = gp_alloc(strlen(text) + 1, strlen(REPLACEMENT));
	char *end = copy;
	while (*text != '\0') {
		struct character next = decode(text);
		end = next.valid ? mempcpy(end, text, next.length)
				 : stpcpy(end, REPLACEMENT);
		text += next.length;
	}
	return copy;
}
