/* libFuzzer target: a formula is refused with a cause, or has a sound value. */
#include <stdlib.h>
#include <string.h>

#include "counters/formula.h"
#include "counters/util/array.h"

/* The values of the names that start with a, b, c and so on. */
static const struct gp_value slots[] = {
	{.kind = GP_VALUE_COUNT, .count = UINT64_MAX},
	{.kind = GP_VALUE_COUNT, .count = 0},
	{.kind = GP_VALUE_REAL, .real = -1e300},
	{.kind = GP_VALUE_ABSENT},
};

static bool resolve(struct gp_resolver *resolver, const char *name,
	size_t *slot, struct gp_status *why) {
	*slot = (size_t)(name[0] - 'a');
	if (*slot >= GP_LENGTH(slots)) {
		gp_status_set(why, "unknown name");
		return false;
	}
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	char *text = strndup((const char *)data, size);
	struct gp_status why = {0};
	struct gp_formula *formula =
		gp_formula_parse(text, &(struct gp_resolver){resolve}, &why);
	if (formula) {
		struct gp_value value = gp_formula_evaluate(formula, slots);
		if (value.kind == GP_VALUE_REAL && !isfinite(value.real)) {
			abort();
		}
	} else if (why.text[0] == '\0') {
		abort();
	}
	free(formula);
	free(text);
	return 0;
}
