#include <stdlib.h>
#include <string.h>

#include "counters/util/number.h"
#include "counters/util/text.h"
#include "shim/record/row.h"

#define SECOND_DECIMALS 6

enum style {
	STYLE_MILLISECONDS,
	STYLE_SECONDS,
	STYLE_WHOLE,
	STYLE_REAL,
};

struct field {
	size_t slot;
	enum style style;
};

struct gp_row_layout {
	size_t count;
	struct field fields[];
};

size_t gp_row_max_length(const struct gp_plan *plan) {
	_Static_assert(
		GP_NAME_MAX >= GP_NUMBER_MAX, "names are the longest cells");
	return plan->column_count * (GP_NAME_MAX + 1);
}

char *gp_row_put_header(char *out, const struct gp_plan *plan) {
	for (size_t i = 0; i < plan->column_count; i++) {
		out = stpcpy(out, plan->columns[i].counter->name);
		*out++ = ',';
	}
	out[-1] = '\n';
	return out;
}

static enum style style_of(const struct gp_counter *counter) {
	if (strcmp(counter->unit, "ms") == 0) {
		return STYLE_MILLISECONDS;
	}
	if (strcmp(counter->unit, "s") == 0) {
		return STYLE_SECONDS;
	}
	return counter->type == GP_TYPE_COUNT ? STYLE_WHOLE : STYLE_REAL;
}

struct gp_row_layout *gp_row_layout_create(const struct gp_plan *plan) {
	struct gp_row_layout *layout = malloc(
		sizeof(*layout) + plan->column_count * sizeof(struct field));
	if (!layout) {
		return NULL;
	}
	layout->count = plan->column_count;
	for (size_t i = 0; i < layout->count; i++) {
		const struct gp_column *column = &plan->columns[i];
		layout->fields[i] =
			(struct field){column->slot, style_of(column->counter)};
	}
	return layout;
}

static char *put_real(char *out, enum style style, double real) {
	if (style == STYLE_MILLISECONDS) {
		return gp_put_thousandths(out, real);
	}
	if (style == STYLE_SECONDS) {
		return gp_put_fixed(out, real, SECOND_DECIMALS);
	}
	/* Formulas run in doubles, even those that only add up counts. */
	if (style == STYLE_WHOLE && real >= 0 && real < 0x1p63 &&
		real == (double)(int64_t)real) {
		return gp_put_count(out, (uint64_t)(int64_t)real);
	}
	return gp_put_real(out, real);
}

char *gp_row_put(char *out, const struct gp_row_layout *layout,
	const struct gp_value *values) {
	const struct field *end = layout->fields + layout->count;
	for (const struct field *field = layout->fields; field < end; field++) {
		const struct gp_value *value = &values[field->slot];
		/* Most cells are zero in most frames. */
		if (value->kind == GP_VALUE_COUNT && value->count < 10) {
			*out++ = (char)('0' + value->count);
		} else if (value->kind == GP_VALUE_COUNT) {
			out = gp_put_count(out, value->count);
		} else if (value->kind == GP_VALUE_REAL && value->count == 0 &&
			field->style == STYLE_MILLISECONDS) {
			out = __builtin_mempcpy(out, "0.000", strlen("0.000"));
		} else if (value->kind == GP_VALUE_REAL) {
			out = put_real(out, field->style, value->real);
		}
		*out++ = ',';
	}
	out[-1] = '\n';
	return out;
}

char *gp_row_put_text(char *out, const char *text) {
	if (text[0] == '\0') {
		return out;
	}
	bool quoted = strpbrk(text, ",\"") != NULL;
	if (quoted) {
		*out++ = '"';
	}
	if (strchr("=+-@", text[0])) {
		*out++ = '\'';
	}
	while (*text != '\0') {
		struct gp_character character = gp_character_at(text);
		if (*text == '"') {
			*out++ = '"';
		}
		if (character.is_plain) {
			out = mempcpy(out, text, character.length);
		} else {
			*out++ = '?';
		}
		text += character.length;
	}
	if (quoted) {
		*out++ = '"';
	}
	return out;
}
