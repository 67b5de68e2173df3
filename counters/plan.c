#include <stdlib.h>
#include <string.h>

#include "counters/name.h"
#include "counters/plan.h"
#include "counters/times.h"
#include "counters/util/array.h"

/* Deep enough for any vendor's derived counters; it stops a circular one. */
#define MAX_DERIVATION 16

struct plan_resolver {
	struct gp_resolver base;
	struct gp_plan *plan;
	unsigned derivation; /* 0 for the user's own formula */
};

static bool out_of_memory(struct gp_status *why) {
	gp_status_set(why, "out of memory");
	return false;
}

static struct gp_column *find_column(
	const struct gp_plan *plan, const char *name) {
	for (size_t i = 0; i < plan->column_count; i++) {
		if (gp_name_equals(plan->columns[i].counter->name, name)) {
			return &plan->columns[i];
		}
	}
	return NULL;
}

static bool is_same_input(
	const struct gp_counter *a, const struct gp_counter *b) {
	return !a->formula && !b->formula && a->source == b->source &&
		a->key == b->key;
}

static bool resolve(struct gp_resolver *base, const char *name, size_t *slot,
	struct gp_status *why);

/* Finds or makes the counter's slot, after those of its inputs. */
static bool place(struct gp_plan *plan, const struct gp_counter *counter,
	unsigned derivation, size_t *slot, struct gp_status *why) {
	for (*slot = 0; *slot < plan->slot_count; ++*slot) {
		const struct gp_counter *placed = plan->slots[*slot].counter;
		if (placed == counter || is_same_input(placed, counter)) {
			return true;
		}
	}
	if (derivation > MAX_DERIVATION) {
		gp_status_set(why, "'%s' is defined by itself", counter->name);
		return false;
	}
	struct gp_formula *formula = NULL;
	if (counter->formula) {
		struct plan_resolver resolver = {{resolve}, plan, derivation};
		formula =
			gp_formula_parse(counter->formula, &resolver.base, why);
		if (!formula) {
			return false;
		}
	}
	struct gp_slot *slots = GP_GROW(plan->slots, plan->slot_count);
	if (!slots) {
		free(formula);
		return out_of_memory(why);
	}
	plan->slots = slots;
	*slot = plan->slot_count++;
	slots[*slot] = (struct gp_slot){.counter = counter, .formula = formula};
	return true;
}

static bool resolve(struct gp_resolver *base, const char *name, size_t *slot,
	struct gp_status *why) {
	struct plan_resolver *resolver =
		GP_CONTAINER_OF(base, struct plan_resolver, base);
	struct gp_plan *plan = resolver->plan;
	const struct gp_column *column =
		resolver->derivation == 0 ? find_column(plan, name) : NULL;
	if (column) {
		*slot = column->slot;
		return true;
	}
	const struct gp_counter *counter =
		gp_catalogue_find(plan->catalogue, name);
	if (!counter) {
		gp_catalogue_explain(plan->catalogue, name, why);
		return false;
	}
	return place(plan, counter, resolver->derivation + 1, slot, why);
}

static bool append_column(
	struct gp_plan *plan, struct gp_column column, struct gp_status *why) {
	if (plan->column_count == GP_MAX_COLUMNS) {
		gp_status_set(
			why, "a log has at most %d columns", GP_MAX_COLUMNS);
		return false;
	}
	struct gp_column *columns = GP_GROW(plan->columns, plan->column_count);
	if (!columns) {
		return out_of_memory(why);
	}
	plan->columns = columns;
	if (!place(plan, column.counter, column.defined ? 0 : 1, &column.slot,
		    why)) {
		return false;
	}
	columns[plan->column_count++] = column;
	return true;
}

bool gp_plan_add(struct gp_plan *plan, const struct gp_counter *counter,
	enum gp_choice choice, struct gp_status *why) {
	struct gp_column *column = find_column(plan, counter->name);
	if (column && choice < column->choice) {
		column->choice = choice;
	}
	return column ||
		append_column(plan,
			(struct gp_column){
				.counter = counter, .choice = choice},
			why);
}

/* A formula is as wide and as inexact as the worst of its inputs. */
static void inherit(struct gp_counter *counter, const struct gp_plan *plan,
	const struct gp_formula *formula) {
	for (size_t i = 0; i < formula->step_count; i++) {
		if (formula->steps[i].operation != GP_FORMULA_SLOT) {
			continue;
		}
		const struct gp_counter *input =
			plan->slots[formula->steps[i].slot].counter;
		if (input->scope > counter->scope) {
			counter->scope = input->scope;
		}
		if (input->attribution > counter->attribution) {
			counter->attribution = input->attribution;
		}
		if (formula->step_count == 1) {
			counter->unit = input->unit;
			counter->type = input->type;
		}
	}
}

bool gp_plan_define(struct gp_plan *plan, const char *name, const char *formula,
	struct gp_status *why) {
	size_t length = strlen(name);
	if (length == 0 || length > GP_NAME_MAX ||
		gp_name_span(name) != length) {
		gp_status_set(why,
			"a name is a letter, then up to %d letters, digits, '_' or '.'",
			GP_NAME_MAX - 1);
		return false;
	}
	if (find_column(plan, name)) {
		gp_status_set(why, "there is a column '%s' already", name);
		return false;
	}
	struct gp_counter *counter =
		malloc(sizeof(*counter) + length + strlen(formula) + 2);
	if (!counter) {
		return out_of_memory(why);
	}
	char *name_copy = (char *)(counter + 1);
	char *formula_copy = stpcpy(name_copy, name) + 1;
	stpcpy(formula_copy, formula);
	*counter = (struct gp_counter){
		.name = name_copy,
		.unit = "",
		.description = formula_copy,
		.formula = formula_copy,
		.type = GP_TYPE_REAL,
	};
	struct gp_column column = {.counter = counter, .defined = counter};
	if (!append_column(plan, column, why)) {
		free(counter);
		return false;
	}
	inherit(counter, plan, plan->slots[plan->slot_count - 1].formula);
	return true;
}

bool gp_plan_add_extra(struct gp_plan *plan, const char *name, size_t *slot) {
	struct gp_status why;
	const struct gp_counter *counter =
		gp_catalogue_find(plan->catalogue, name);
	if (!counter || !place(plan, counter, 1, slot, &why)) {
		return false;
	}
	struct gp_column *extras = GP_GROW(plan->extras, plan->extra_count);
	if (!extras) {
		return false;
	}
	plan->extras = extras;
	extras[plan->extra_count++] =
		(struct gp_column){.counter = counter, .slot = *slot};
	return true;
}

struct gp_plan *gp_plan_create(struct gp_catalogue *catalogue) {
	struct gp_plan *plan = calloc(1, sizeof(*plan));
	if (!plan) {
		return NULL;
	}
	plan->catalogue = catalogue;
	for (enum gp_time_column i = 0; i < GP_TIME_COLUMNS; i++) {
		struct gp_status why;
		const struct gp_counter *counter =
			gp_catalogue_find(catalogue, gp_time_column_name(i));
		if (!counter ||
			!gp_plan_add(plan, counter, GP_CHOICE_DEFAULT, &why)) {
			free(plan->columns);
			free(plan->slots);
			free(plan);
			return NULL;
		}
	}
	return plan;
}

static void read_cells(
	const struct gp_frame *row, size_t count, struct gp_value *values) {
	_Static_assert(sizeof(struct gp_cell) == sizeof(struct gp_value) &&
			offsetof(struct gp_cell, bits) ==
				offsetof(struct gp_value, count),
		"a cell that no thread can change is a value");
	if (!row->pass && !row->next_pass && row->holds == 0) {
		memcpy(values, row->cells, count * sizeof(*values));
		return;
	}
	for (size_t cell = 0; cell < count; cell++) {
		values[cell] = gp_frame_get(row, cell);
	}
}

void gp_plan_evaluate(const struct gp_plan *plan, const struct gp_frame *frame,
	int64_t process_started_ns, struct gp_value *values) {
	gp_times_read(frame, process_started_ns, values);
	read_cells(frame, plan->cell_count, values + GP_TIME_COLUMNS);
	for (size_t i = 0; i < plan->formula_count; i++) {
		size_t at = plan->formula_slots[i];
		values[at] =
			gp_formula_evaluate(plan->slots[at].formula, values);
	}
}
