/* Turns a plan's columns into what each source is asked to measure. */
#include <stdlib.h>

#include "counters/plan.h"
#include "counters/times.h"
#include "counters/util/array.h"

struct slot_note {
	const struct gp_column *reached_by;
	size_t input; /* its index in its source's request */
};

static struct gp_request *request_of(
	const struct gp_plan *plan, const struct gp_source *source) {
	size_t i = 0;
	while (plan->catalogue->probes[i].source != source) {
		i++;
	}
	return &plan->requests[i];
}

static bool add_input(struct gp_plan *plan, struct gp_request *request,
	struct gp_slot *slot, struct slot_note *note) {
	struct gp_input *inputs =
		GP_GROW(request->inputs, request->input_count);
	if (!inputs) {
		return false;
	}
	request->inputs = inputs;
	size_t cell = (size_t)(slot - plan->slots) - GP_TIME_COLUMNS;
	if (plan->cell_count <= cell) {
		plan->cell_count = cell + 1;
	}
	note->input = request->input_count++;
	inputs[note->input] = (struct gp_input){slot->counter, cell};
	return true;
}

static bool join_set(
	struct gp_request *request, const char *column, size_t input) {
	if (request->set_count == 0 ||
		request->sets[request->set_count - 1].column != column) {
		struct gp_input_set *sets =
			GP_GROW(request->sets, request->set_count);
		if (!sets) {
			return false;
		}
		request->sets = sets;
		sets[request->set_count++] =
			(struct gp_input_set){.column = column};
	}
	struct gp_input_set *set = &request->sets[request->set_count - 1];
	size_t *members = GP_GROW(set->members, set->member_count);
	if (!members) {
		return false;
	}
	set->members = members;
	members[set->member_count++] = input;
	return true;
}

static bool reach(struct gp_plan *plan, struct slot_note *notes,
	const struct gp_column *column, size_t index) {
	struct gp_slot *slot = &plan->slots[index];
	struct slot_note *note = &notes[index];
	if (index < GP_TIME_COLUMNS || note->reached_by == column) {
		return true;
	}
	note->reached_by = column;
	bool first_time = !slot->needed;
	slot->needed = true;

	if (!slot->formula) {
		struct gp_request *request =
			request_of(plan, slot->counter->source);
		return (!first_time || add_input(plan, request, slot, note)) &&
			join_set(request, column->counter->name, note->input);
	}
	for (size_t i = 0; i < slot->formula->step_count; i++) {
		const struct gp_formula_step *step = &slot->formula->steps[i];
		if (step->operation == GP_FORMULA_SLOT &&
			!reach(plan, notes, column, step->slot)) {
			return false;
		}
	}
	return true;
}

bool gp_plan_seal(struct gp_plan *plan) {
	plan->requests =
		calloc(plan->catalogue->probe_count, sizeof(*plan->requests));
	struct slot_note *notes = calloc(plan->slot_count, sizeof(*notes));
	plan->formula_slots = calloc(plan->slot_count, sizeof(size_t));
	bool sealed = plan->requests && notes && plan->formula_slots;
	for (size_t i = 0; sealed && i < plan->column_count; i++) {
		const struct gp_column *column = &plan->columns[i];
		sealed = reach(plan, notes, column, column->slot);
	}
	for (size_t i = 0; sealed && i < plan->extra_count; i++) {
		const struct gp_column *extra = &plan->extras[i];
		sealed = plan->slots[extra->slot].needed ||
			reach(plan, notes, extra, extra->slot);
	}
	for (size_t i = 0; sealed && i < plan->slot_count; i++) {
		if (plan->slots[i].needed && plan->slots[i].formula) {
			plan->formula_slots[plan->formula_count++] = i;
		}
	}
	free(notes);
	return sealed;
}
