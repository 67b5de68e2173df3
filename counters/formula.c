#include <stdlib.h>
#include <string.h>

#include "counters/formula.h"
#include "counters/name.h"
#include "counters/util/number.h"

/* Each level can leave an argument, a term and a factor waiting. */
#define STACK_SIZE (3 * (GP_FORMULA_MAX_NESTING + 2))

struct parser {
	const char *at;
	unsigned nesting;
	struct gp_formula *formula;
	struct gp_resolver *resolver;
	struct gp_status *why;
};

static char peek(struct parser *parser) {
	parser->at += strspn(parser->at, " \t\r\n");
	return *parser->at;
}

static bool accept(struct parser *parser, char symbol) {
	bool found = peek(parser) == symbol;
	parser->at += found;
	return found;
}

static bool expected(struct parser *parser, const char *what) {
	if (peek(parser) == '\0') {
		gp_status_set(parser->why, "expected %s at the end", what);
	} else {
		gp_status_set(parser->why, "expected %s at '%.20s'", what,
			parser->at);
	}
	return false;
}

static struct gp_formula_step *emit(
	struct parser *parser, enum gp_formula_operation operation) {
	struct gp_formula *formula = parser->formula;
	struct gp_formula_step *step = &formula->steps[formula->step_count++];
	step->operation = operation;
	return step;
}

static bool parse_sum(struct parser *parser);

/* The arguments of min or max, after the opening bracket. */
static bool parse_arguments(
	struct parser *parser, enum gp_formula_operation operation) {
	if (!parse_sum(parser)) {
		return false;
	}
	if (peek(parser) != ',') {
		return expected(parser, "',' and a second argument");
	}
	while (accept(parser, ',')) {
		if (!parse_sum(parser)) {
			return false;
		}
		emit(parser, operation);
	}
	return accept(parser, ')') || expected(parser, "')'");
}

static bool parse_name(struct parser *parser, size_t length) {
	char name[GP_NAME_MAX + 1] = "";
	if (length > GP_NAME_MAX) {
		return expected(parser, "a shorter name");
	}
	memcpy(name, parser->at, length);
	parser->at += length;

	if (!accept(parser, '(')) {
		return parser->resolver->resolve(parser->resolver, name,
			&emit(parser, GP_FORMULA_SLOT)->slot, parser->why);
	}
	if (gp_name_equals(name, "min")) {
		return parse_arguments(parser, GP_FORMULA_MINIMUM);
	}
	if (gp_name_equals(name, "max")) {
		return parse_arguments(parser, GP_FORMULA_MAXIMUM);
	}
	gp_status_set(parser->why,
		"unknown function '%s' (there are min and max)", name);
	return false;
}

static bool parse_operand(struct parser *parser) {
	if (accept(parser, '(')) {
		return parse_sum(parser) &&
			(accept(parser, ')') || expected(parser, "')'"));
	}
	size_t name_length = gp_name_span(parser->at);
	if (name_length > 0) {
		return parse_name(parser, name_length);
	}
	const char *end = parser->at;
	double number = 0;
	if (strspn(parser->at, "0123456789.") > 0) {
		number = gp_parse_real(parser->at, &end);
	}
	if (end == parser->at || !isfinite(number)) {
		return expected(parser, "a number, a name or '('");
	}
	parser->at = end;
	emit(parser, GP_FORMULA_NUMBER)->number = number;
	return true;
}

static bool parse_factor(struct parser *parser) {
	bool negative = false;
	while (accept(parser, '-')) {
		negative = !negative;
	}
	if (!parse_operand(parser)) {
		return false;
	}
	if (negative) {
		emit(parser, GP_FORMULA_NEGATE);
	}
	return true;
}

static bool parse_product(struct parser *parser) {
	bool parsed = parse_factor(parser);
	while (parsed && (peek(parser) == '*' || peek(parser) == '/')) {
		bool multiply = *parser->at++ == '*';
		parsed = parse_factor(parser);
		emit(parser,
			multiply ? GP_FORMULA_MULTIPLY : GP_FORMULA_DIVIDE);
	}
	return parsed;
}

static bool parse_sum(struct parser *parser) {
	if (parser->nesting++ > GP_FORMULA_MAX_NESTING) {
		gp_status_set(parser->why, "brackets nest more than %d deep",
			GP_FORMULA_MAX_NESTING);
		return false;
	}
	bool parsed = parse_product(parser);
	while (parsed && (peek(parser) == '+' || peek(parser) == '-')) {
		bool add = *parser->at++ == '+';
		parsed = parse_product(parser);
		emit(parser, add ? GP_FORMULA_ADD : GP_FORMULA_SUBTRACT);
	}
	parser->nesting--;
	return parsed;
}

struct gp_formula *gp_formula_parse(
	const char *text, struct gp_resolver *resolver, struct gp_status *why) {
	size_t length = strnlen(text, GP_FORMULA_MAX + 1);
	if (length > GP_FORMULA_MAX) {
		gp_status_set(
			why, "it is longer than %d characters", GP_FORMULA_MAX);
		return NULL;
	}
	/* Every step uses up at least one character. */
	struct gp_formula *formula =
		malloc(sizeof(*formula) + length * sizeof(formula->steps[0]));
	if (!formula) {
		gp_status_set(why, "out of memory");
		return NULL;
	}
	formula->step_count = 0;
	struct parser parser = {text, 0, formula, resolver, why};
	if (parse_sum(&parser) &&
		(peek(&parser) == '\0' || expected(&parser, "+, -, * or /"))) {
		return formula;
	}
	free(formula);
	return NULL;
}

static double apply(enum gp_formula_operation operation, double a, double b) {
	switch (operation) {
	case GP_FORMULA_ADD:
		return a + b;
	case GP_FORMULA_SUBTRACT:
		return a - b;
	case GP_FORMULA_MULTIPLY:
		return a * b;
	case GP_FORMULA_DIVIDE:
		return b != 0 ? a / b : NAN;
	case GP_FORMULA_MINIMUM:
		return a < b ? a : b;
	default:
		return a > b ? a : b;
	}
}

struct gp_value gp_formula_evaluate(
	const struct gp_formula *formula, const struct gp_value *slots) {
	const struct gp_formula_step *step = formula->steps;
	if (formula->step_count == 1 && step->operation == GP_FORMULA_SLOT) {
		/* An alias keeps all 64 bits of a count. */
		return slots[step->slot];
	}

	double waiting[STACK_SIZE];
	size_t depth = 0;
	double top = 0;
	for (; step < formula->steps + formula->step_count; step++) {
		if (step->operation == GP_FORMULA_NUMBER) {
			waiting[depth++] = top;
			top = step->number;
		} else if (step->operation == GP_FORMULA_SLOT) {
			waiting[depth++] = top;
			top = gp_value_to_double(slots[step->slot]);
		} else if (step->operation == GP_FORMULA_NEGATE) {
			top = -top;
		} else {
			top = apply(step->operation, waiting[--depth], top);
		}
		if (!isfinite(top)) {
			break;
		}
	}
	return gp_value_real(top);
}
