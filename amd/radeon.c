#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "amd/radeon.h"
#include "amd/radeon_tables.h"
#include "counters/name.h"

/* A name this few edits from a counter's is taken for a misspelling of it. */
#define NEAR_EDITS 3

/* Spells a term out as a formula of the driver's own counters. */
struct expansion {
	struct gp_radeon_chip *chip;
	struct gp_groups *groups;
	FILE *out;
};

static bool put_formula(const struct expansion *expansion, const char *formula);

static const struct gp_radeon_term *find_term(
	const char *name, unsigned generations) {
	for (const struct gp_radeon_term *term = gp_radeon_terms;
		term->name[0] != '\0'; term++) {
		if ((term->generations & generations) &&
			strcmp(term->name, name) == 0) {
			return term;
		}
	}
	return NULL;
}

static bool put_event(const struct expansion *expansion, const char *block,
	const char *selector, bool largest) {
	const struct gp_groups *groups = expansion->groups;
	size_t index = strtoul(selector, NULL, 10), count = 0;
	for (size_t i = 0; i < groups->count; i++) {
		const struct gp_group *group = &groups->all[i];
		if (gp_group_is_of(group, block)) {
			if (index >= group->counter_count) {
				return false;
			}
			count++;
		}
	}
	const char *before = "";
	if (count > 1) {
		before = largest ? "max(" : "(";
	}
	for (size_t i = 0; i < groups->count; i++) {
		if (gp_group_is_of(&groups->all[i], block)) {
			fprintf(expansion->out, "%s%s.%s", before,
				groups->all[i].name, selector);
			before = largest ? "," : "+";
		}
	}
	fputs(count > 1 ? ")" : "", expansion->out);
	return count > 0;
}

static bool put_name(
	const struct expansion *expansion, char *name, bool largest) {
	char *dot = strchr(name, '.');
	if (dot) {
		*dot = '\0';
		return put_event(expansion, name, dot + 1, largest);
	}
	const struct gp_radeon_term *term =
		find_term(name, expansion->chip->generation);
	if (term) {
		bool compound = strpbrk(term->formula, "+-*/") != NULL;
		fputs(compound ? "(" : "", expansion->out);
		bool whole = put_formula(expansion, term->formula);
		fputs(compound ? ")" : "", expansion->out);
		return whole;
	}
	uint64_t constant = gp_radeon_chip_constant(
		expansion->chip, expansion->groups, name);
	fprintf(expansion->out, "%" PRIu64, constant);
	return constant != 0;
}

/* False if this chip or driver lacks something that the formula needs. */
static bool put_formula(
	const struct expansion *expansion, const char *formula) {
	while (*formula != '\0') {
		bool largest = *formula == '^';
		formula += largest;
		size_t length = gp_name_span(formula);
		if (length == 0 || formula[length] == '(') {
			fwrite(formula, 1, length + 1, expansion->out);
			formula += length + 1;
			continue;
		}
		char name[sizeof(gp_radeon_terms[0].name)];
		snprintf(name, sizeof(name), "%.*s", (int)length, formula);
		if (!put_name(expansion, name, largest)) {
			return false;
		}
		formula += length;
	}
	return true;
}

/* The caller frees it. NULL if the counter cannot be had here. */
static char *expand(struct gp_radeon_chip *chip, struct gp_groups *groups,
	const char *name) {
	const struct gp_radeon_term *term = find_term(name, chip->generation);
	if (!term) {
		return NULL;
	}
	gp_groups_load(groups);
	char *text = NULL;
	size_t size = 0;
	struct expansion expansion = {
		chip, groups, open_memstream(&text, &size)};
	if (!expansion.out) {
		return NULL;
	}
	bool whole = put_formula(&expansion, term->formula);
	if (fclose(expansion.out) != 0 || !whole) {
		free(text);
		return NULL;
	}
	return text;
}

static bool is_wanted(
	const struct gp_radeon_counter *counter, const char *wanted) {
	unsigned preset = gp_preset_by_name(wanted);
	if (preset) {
		return (counter->presets & preset) != 0;
	}
	if (gp_name_is_glob(wanted)) {
		return gp_name_matches(wanted, counter->name);
	}
	if (gp_radeon_knows(wanted)) {
		return gp_name_equals(wanted, counter->name);
	}
	return !strchr(wanted, '.') &&
		gp_name_distance(wanted, counter->name) <= NEAR_EDITS;
}

bool gp_radeon_knows(const char *name) {
	for (const struct gp_radeon_counter *counter = gp_radeon_counters;
		counter->name[0] != '\0'; counter++) {
		if (gp_name_equals(name, counter->name)) {
			return true;
		}
	}
	return false;
}

void gp_radeon_list(struct gp_radeon_chip *chip, struct gp_groups *groups,
	struct gp_catalogue *catalogue, struct gp_source *source,
	const char *wanted) {
	for (const struct gp_radeon_counter *counter = gp_radeon_counters;
		chip->generation && counter->name[0] != '\0'; counter++) {
		char *formula = is_wanted(counter, wanted)
			? expand(chip, groups, counter->name)
			: NULL;
		if (!formula) {
			continue;
		}
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = counter->name,
				.unit = counter->unit,
				.description = counter->description,
				.formula = formula,
				.type = counter->type,
				.scope = GP_SCOPE_GPU,
				.attribution = GP_ATTRIBUTION_FRAME,
				.presets = counter->presets,
			});
		free(formula);
	}
}
