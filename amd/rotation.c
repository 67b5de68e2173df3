#include <stdlib.h>
#include <string.h>

#include "amd/rotation.h"
#include "amd/trial.h"
#include "util/log.h"

enum set_state {
	SET_WAITING,
	SET_PLACED,
	SET_IMPOSSIBLE
};

struct planner {
	const struct gp_request *request;
	const struct gp_groups *groups;
	const struct gp_monitor_api *api;
	const struct gp_gl *gl;
	struct gp_pass_entry *entries; /* for each input */
	enum set_state *states; /* for each set */

	/* The pass being put together. */
	struct gp_pass draft;
	bool *drafted; /* for each input */
	size_t *slots_used; /* for each group */
	const struct gp_group *mode_setter;
};

static size_t group_of(const struct gp_input *input) {
	return gp_key_group(input->counter->key);
}

static void shorten_draft(struct planner *planner, size_t count) {
	while (planner->draft.count > count) {
		const struct gp_input *input =
			planner->draft.entries[--planner->draft.count].input;
		planner->drafted[input - planner->request->inputs] = false;
		planner->slots_used[group_of(input)]--;
	}
}

static void clear_draft(struct planner *planner) {
	shorten_draft(planner, 0);
	planner->mode_setter = NULL;
}

static bool clashes(
	const struct planner *planner, const struct gp_group *group) {
	return group->mode != 0 && planner->mode_setter &&
		planner->mode_setter->mode != group->mode;
}

/* Stops at the first input that does not fit, and returns its group. */
static const struct gp_group *draft_inputs(
	struct planner *planner, const struct gp_input_set *set) {
	for (size_t i = 0; i < set->member_count; i++) {
		size_t member = set->members[i];
		size_t index = group_of(&planner->request->inputs[member]);
		const struct gp_group *group = &planner->groups->all[index];
		if (planner->drafted[member]) {
			continue;
		}
		if (planner->slots_used[index] == group->slots ||
			clashes(planner, group)) {
			return group;
		}
		if (group->mode != 0) {
			planner->mode_setter = group;
		}
		planner->slots_used[index]++;
		planner->drafted[member] = true;
		planner->draft.entries[planner->draft.count++] =
			planner->entries[member];
	}
	return NULL;
}

static bool driver_accepts_draft(const struct planner *planner) {
	return planner->groups->radeon ||
		gp_pass_try(&planner->draft, planner->api, planner->gl);
}

/* Adds all of the set or none. With `ask`, the driver has a say. */
static bool draft_set(
	struct planner *planner, const struct gp_input_set *set, bool ask) {
	size_t count = planner->draft.count;
	const struct gp_group *mode_setter = planner->mode_setter;
	if (!draft_inputs(planner, set) &&
		(!ask || planner->draft.count == count ||
			driver_accepts_draft(planner))) {
		return true;
	}
	shorten_draft(planner, count);
	planner->mode_setter = mode_setter;
	return false;
}

static bool fits_alone(
	struct planner *planner, const struct gp_input_set *set) {
	clear_draft(planner);
	const struct gp_group *group = draft_inputs(planner, set);
	if (group && clashes(planner, group)) {
		gp_log("column '%s' stays empty: groups %s and %s cannot be "
		       "measured in the same frame; log its counters as columns "
		       "of their own, which take turns",
			set->column, planner->mode_setter->name, group->name);
	} else if (group) {
		gp_log("column '%s' stays empty: group %s measures only %zu "
		       "counters in a frame; log its counters as columns of "
		       "their own, which take turns",
			set->column, group->name, group->slots);
	}
	return !group;
}

static void draft_sets(
	struct planner *planner, enum set_state state, bool ask) {
	for (size_t i = 0; i < planner->request->set_count; i++) {
		const struct gp_input_set *set = &planner->request->sets[i];
		if (planner->states[i] != state) {
			continue;
		}
		if (!draft_set(planner, set, ask) &&
			planner->draft.count == 0) {
			planner->states[i] = SET_IMPOSSIBLE;
			gp_log("the driver refuses to measure column '%s', which "
			       "stays empty%s",
				set->column,
				planner->groups->intel
					? " (try 'sysctl dev.i915.perf_stream_paranoid=0', with no other profiler running)"
					: "; is another profiler running?");
		}
	}
}

/* Leaves the draft empty once no set is waiting. */
static void draft_pass(struct planner *planner, bool ask) {
	clear_draft(planner);
	draft_sets(planner, SET_WAITING, ask);
	if (planner->draft.count > 0) {
		draft_sets(planner, SET_PLACED, ask);
	}
}

static bool is_drafted(
	const struct planner *planner, const struct gp_input_set *set) {
	for (size_t i = 0; i < set->member_count; i++) {
		if (!planner->drafted[set->members[i]]) {
			return false;
		}
	}
	return true;
}

static bool add_pass(struct gp_rotation *rotation, struct planner *planner) {
	draft_pass(planner, false);
	if (planner->draft.count > 0 && !driver_accepts_draft(planner)) {
		draft_pass(planner, true);
	}
	size_t size = planner->draft.count * sizeof(struct gp_pass_entry);
	struct gp_pass pass = {
		size > 0 ? malloc(size) : NULL, planner->draft.count};
	if (!pass.entries) {
		return false;
	}
	memcpy(pass.entries, planner->draft.entries, size);
	gp_pass_sort(&pass);
	rotation->passes[rotation->count++] = pass;
	for (size_t i = 0; i < planner->request->set_count; i++) {
		if (planner->states[i] == SET_WAITING &&
			is_drafted(planner, &planner->request->sets[i])) {
			planner->states[i] = SET_PLACED;
		}
	}
	return true;
}

static void fill_rotation(
	struct gp_rotation *rotation, struct planner *planner) {
	const struct gp_request *request = planner->request;
	for (size_t i = 0; i < request->input_count; i++) {
		const struct gp_input *input = &request->inputs[i];
		const struct gp_group *group =
			&planner->groups->all[group_of(input)];
		planner->entries[i].input = input;
		gp_monitor_counter_init(&planner->entries[i].counter,
			planner->api, group->id,
			group->counter_ids[gp_key_counter(
				input->counter->key)]);
	}
	for (size_t i = 0; i < request->set_count; i++) {
		if (!fits_alone(planner, &request->sets[i])) {
			planner->states[i] = SET_IMPOSSIBLE;
		}
	}
	/* Each pass places at least one set. */
	while (rotation->count < request->set_count &&
		add_pass(rotation, planner)) {
	}
}

void gp_rotation_init(struct gp_rotation *rotation,
	const struct gp_request *request, const struct gp_groups *groups,
	const struct gp_monitor_api *api, const struct gp_gl *gl) {
	size_t inputs = request->input_count, sets = request->set_count;
	*rotation =
		(struct gp_rotation){calloc(sets, sizeof(*rotation->passes))};
	struct planner planner = {
		.request = request,
		.groups = groups,
		.api = api,
		.gl = gl,
		.entries = calloc(inputs, sizeof(*planner.entries)),
		.states = calloc(sets, sizeof(*planner.states)),
		.draft.entries = calloc(inputs, sizeof(*planner.entries)),
		.drafted = calloc(inputs, sizeof(*planner.drafted)),
		.slots_used = calloc(groups->count, sizeof(size_t)),
	};
	if (rotation->passes && planner.entries && planner.states &&
		planner.draft.entries && planner.drafted &&
		planner.slots_used) {
		fill_rotation(rotation, &planner);
	}
	free(planner.entries);
	free(planner.states);
	free(planner.draft.entries);
	free(planner.drafted);
	free(planner.slots_used);
}

void gp_rotation_finish(struct gp_rotation *rotation) {
	for (size_t i = 0; i < rotation->count; i++) {
		free(rotation->passes[i].entries);
	}
	free(rotation->passes);
}
