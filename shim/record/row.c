#include <stdlib.h>
#include <string.h>

#include "counters/util/number.h"
#include "counters/util/text.h"
#include "shim/record/row.h"

enum style {
	STYLE_MILLISECONDS,
	STYLE_SECONDS,
	STYLE_WHOLE,
	STYLE_REAL,
};

/* Most cells are zero in most frames, and any zero is a start of this. */
#define ZERO "0.000000"

struct field {
	size_t offset; /* of its value, in bytes */
	enum style style;
	uint8_t zero_lengths[GP_VALUE_REAL + 1]; /* for each kind of value */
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

static inline char *put_real(char *out, enum style style, double real) {
	if (style == STYLE_MILLISECONDS) {
		return gp_put_thousandths(out, real);
	}
	if (style == STYLE_SECONDS) {
		return gp_put_millionths(out, real);
	}
	/* Formulas run in doubles, even those that only add up counts. */
	if (style == STYLE_WHOLE && real >= 0 && real < 0x1p63 &&
		real == (double)(int64_t)real) {
		return gp_put_count(out, (uint64_t)(int64_t)real);
	}
	return gp_put_real(out, real);
}

static inline char *put_value(
	char *out, enum style style, const struct gp_value *value) {
	if (value->kind == GP_VALUE_REAL) {
		return put_real(out, style, value->real);
	}
	return value->kind == GP_VALUE_COUNT ? gp_put_count(out, value->count)
					     : out;
}

static struct field field_of(const struct gp_column *column) {
	struct field field = {.offset = column->slot * sizeof(struct gp_value),
		.style = style_of(column->counter)};
	for (enum gp_value_kind kind = 0; kind <= GP_VALUE_REAL; kind++) {
		char text[GP_NUMBER_MAX];
		const char *end = put_value(text, field.style,
			&(struct gp_value){.kind = kind, .count = 0});
		field.zero_lengths[kind] = (uint8_t)(end - text);
	}
	return field;
}

struct gp_row_layout *gp_row_layout_create(const struct gp_plan *plan) {
	struct gp_row_layout *layout = malloc(
		sizeof(*layout) + plan->column_count * sizeof(struct field));
	if (!layout) {
		return NULL;
	}
	layout->count = plan->column_count;
	for (size_t i = 0; i < layout->count; i++) {
		layout->fields[i] = field_of(&plan->columns[i]);
	}
	return layout;
}

char *gp_row_put(char *out, const struct gp_row_layout *layout,
	const struct gp_value *values) {
	const struct field *field = layout->fields;
	const struct field *end = field + layout->count;
	for (; field != end; field++) {
		const struct gp_value *value =
			(const struct gp_value *)((const char *)values +
				field->offset);
		if (__builtin_expect(value->count == 0, 1)) {
			memcpy(out, ZERO, sizeof(ZERO) - 1);
			out += field->zero_lengths[value->kind];
		} else {
			out = put_value(out, field->style, value);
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
