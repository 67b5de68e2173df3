#ifndef GP_COUNTERS_FORMULA_H
#define GP_COUNTERS_FORMULA_H

#include "counters/source.h"
#include "counters/value.h"

/* Longer formulas, and brackets nested deeper, are refused. */
#define GP_FORMULA_MAX 4096
#define GP_FORMULA_MAX_NESTING 32

/* Turns a name in a formula into an index into the values, or says why not. */
struct gp_resolver {
	bool (*resolve)(struct gp_resolver *resolver, const char *name,
		size_t *slot, struct gp_status *why);
};

struct gp_formula_step {
	enum gp_formula_operation {
		GP_FORMULA_NUMBER,
		GP_FORMULA_SLOT,
		GP_FORMULA_NEGATE,
		GP_FORMULA_ADD,
		GP_FORMULA_SUBTRACT,
		GP_FORMULA_MULTIPLY,
		GP_FORMULA_DIVIDE,
		GP_FORMULA_MINIMUM,
		GP_FORMULA_MAXIMUM,
	} operation;
	union {
		double number;
		size_t slot;
	};
};

/* In postfix order. */
struct gp_formula {
	size_t step_count;
	struct gp_formula_step steps[];
};

/* NULL, with the cause in `why`, if it is malformed. Release it with free(). */
struct gp_formula *gp_formula_parse(
	const char *text, struct gp_resolver *resolver, struct gp_status *why);

/* Absent if an input is absent or a divisor is zero. */
struct gp_value gp_formula_evaluate(
	const struct gp_formula *formula, const struct gp_value *slots);

#endif
