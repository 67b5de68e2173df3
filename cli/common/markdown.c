#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/markdown.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"

/* Invisible. Forges find mentions after they have undone any escapes. */
#define WORD_JOINER "\xe2\x81\xa0"

/* Between letters it is no markup, and some forums would show the escape. */
static bool is_inside_word(const char *text, const char *place) {
	return place > text && isalnum((unsigned char)place[-1]) &&
		isalnum((unsigned char)place[1]);
}

void gp_markdown_text(FILE *out, const char *text) {
	char *escaped = gp_alloc(strlen(text) + 1, sizeof(WORD_JOINER));
	char *end = escaped;
	for (const char *next = text; *next != '\0'; next++) {
		if (strchr("\\`*[]<>|&~$", *next) ||
			(*next == '_' && !is_inside_word(text, next))) {
			*end++ = '\\';
		}
		*end++ = *next;
		if (*next == '@' || *next == '#') {
			end = stpcpy(end, WORD_JOINER);
		}
	}
	gp_print_text(out, escaped);
	free(escaped);
}
