#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "counters/formula.h"
#include "counters/util/array.h"
#include "tests/support/random.h"
#include "tests/support/run.h"

static const char *const names[] = {"six", "zero", "absent", "huge", "SQ.4"};

static bool resolve(struct gp_resolver *resolver, const char *name,
	size_t *slot, struct gp_status *why) {
	for (*slot = 0; *slot < GP_LENGTH(names); ++*slot) {
		if (strcmp(name, names[*slot]) == 0) {
			return true;
		}
	}
	gp_status_set(why, "no %s", name);
	return false;
}

static struct gp_status why;

static struct gp_formula *parse(const char *text) {
	why.text[0] = '\0';
	return gp_formula_parse(text, &(struct gp_resolver){resolve}, &why);
}

static struct gp_value evaluate(const char *text) {
	const struct gp_value values[] = {gp_value_count(6), gp_value_count(0),
		{0}, gp_value_count(UINT64_MAX - 1), gp_value_real(0.5)};
	struct gp_formula *formula = parse(text);
	if (!formula) {
		cr_assert_fail("%s: %s", text, why.text);
	}
	struct gp_value value = gp_formula_evaluate(formula, values);
	free(formula);
	return value;
}

Test(formula, follows_the_rules_of_arithmetic) {
	static const struct {
		const char *text;
		double value;
	} cases[] = {
		{"1 + 2 * 3", 7},
		{"(1 + 2) * 3", 9},
		{"8 - 3 - 2", 3},
		{"24 / six / 2", 2},
		{"-six * -2", 12},
		{"2 - -3", 5},
		{"--six", 6},
		{"1.5e3 + .25", 1500.25},
		{"six*SQ.4", 3},
		{"min(9, six, 7) + MAX(1, 2 * six)", 18},
	};
	for (size_t i = 0; i < GP_LENGTH(cases); i++) {
		cr_expect_eq(gp_value_to_double(evaluate(cases[i].text)),
			cases[i].value, "%s", cases[i].text);
	}
}

Test(formula, is_absent_when_it_cannot_be_known) {
	static const char *const texts[] = {"six / zero", "zero / zero",
		"1 / (1 / zero)", "absent * 0", "max(six, absent)",
		"min(absent, six)", "min(six, 1 / zero)", "1e308 * 10"};
	for (size_t i = 0; i < GP_LENGTH(texts); i++) {
		cr_expect_eq(evaluate(texts[i]).kind, GP_VALUE_ABSENT, "%s",
			texts[i]);
	}
}

Test(formula, an_alias_keeps_every_bit) {
	cr_assert_eq(evaluate("huge").count, UINT64_MAX - 1);
}

Test(formula, a_fault_is_named) {
	static const char *const cases[][2] = {
		{"", "at the end"},
		{"six +", "at the end"},
		{"(six", "expected ')'"},
		{"six)", "at ')'"},
		{"six 2", "at '2'"},
		{"six % 2", "at '% 2'"},
		{"min(six)", "second argument"},
		{"sqrt(six)", "unknown function 'sqrt'"},
		{"seven", "no seven"},
		{"1e999", "expected a number"},
	};
	for (size_t i = 0; i < GP_LENGTH(cases); i++) {
		cr_expect_null(parse(cases[i][0]), "%s", cases[i][0]);
		cr_expect(strstr(why.text, cases[i][1]), "%s: %s", cases[i][0],
			why.text);
	}
}

Test(formula, holds_to_its_limits) {
	/* Each level leaves as many operands waiting as it can, and adds 1. */
	const char *text = "0";
	for (int level = 0; level < GP_FORMULA_MAX_NESTING; level++) {
		text = format("1+1*max(0,%s)", text);
	}
	cr_expect_eq(evaluate(text).real, GP_FORMULA_MAX_NESTING);
	cr_expect_null(parse(format("(%s)", text)));
	cr_expect(strstr(why.text, "nest"));

	cr_expect_eq(evaluate(format("%*s", GP_FORMULA_MAX, "1")).real, 1);
	cr_expect_null(parse(format("%*s", GP_FORMULA_MAX + 1, "1")));
	cr_expect(strstr(why.text, "longer"));
}

/* Writes a random formula, and returns what C makes of it. */
static double make_formula(int depth, const char **text) {
	if (depth == 0) {
		int number = 1 + random_below(9);
		*text = format("%d", number);
		return number;
	}
	const char *left = NULL, *right = NULL;
	double a = make_formula(depth - 1, &left);
	double b = make_formula(random_below(depth), &right);
	static const char *const forms[] = {"(%s + %s)", "(%s-%s)", "%s * (%s)",
		"min(%s, %s)", "max(%s,%s)"};
	const double values[] = {a + b, a - b, a * b, fmin(a, b), fmax(a, b)};
	size_t form = random_below(GP_LENGTH(forms));
	*text = format(forms[form], left, right);
	return values[form];
}

Test(formula, agrees_with_c_on_random_formulas) {
	srand48(1);
	size_t wrong = 0;
	for (int i = 0; i < 2000; i++) {
		const char *text = NULL;
		double expected = make_formula(4, &text);
		wrong += evaluate(text).real != expected;
	}
	cr_assert_eq(wrong, 0);
}

Test(formula, random_text_parses_or_gets_a_reason) {
	static const char *const pieces[] = {"six", "min", "(", ")", ",", "+",
		"-", "*", "/", "1", ".", "e", " ", "\xff"};
	srand48(2);
	size_t parsed = 0, unexplained = 0;
	for (int i = 0; i < 20000; i++) {
		char text[64] = "", *end = text;
		for (int left = random_below(9); left > 0; left--) {
			end = stpcpy(
				end, pieces[random_below(GP_LENGTH(pieces))]);
		}
		struct gp_formula *formula = parse(text);
		parsed += formula != NULL;
		unexplained += !formula && why.text[0] == '\0';
		free(formula);
	}
	cr_assert_gt(parsed, 100);
	cr_assert_eq(unexplained, 0);
}
