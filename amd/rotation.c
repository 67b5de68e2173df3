#include <stdlib.h>
#include <string.h>

#include "amd/rotation.h"
#include "counters/empty.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

enum set_state {
	SET_WAITING,
	SET_PLACED,
	SET_IMPOSSIBLE
};

struct planner {
	struct gp_rotation *rotation;
	const struct gp_source_impl *source;
	const struct gp_request *request;
	const struct gp_groups *groups;
	const struct gp_radeon_chip *chip;
	const struct gp_monitor_api *api;
	const struct gp_gl *gl;
	struct gp_turn_entry *entries; /* for each input */
	enum set_state *states; /* for each set */

	/* The turn being put together. */
	struct gp_turn draft;
	bool *drafted; /* for each input */
	size_t *slots_used; /* for each group */
	const struct gp_group *mode_setter;
};

static uint64_t rank(const struct gp_turn_entry *entry) {
	return (uint64_t)entry->counter.group_id << 32 | entry->counter.id;
}

static int compare_entries(const void *a, const void *b) {
	return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

GLuint gp_turn_create_monitor(
	const struct gp_turn *turn, const struct gp_monitor_api *api) {
	GLuint monitor = 0;
	api->gen(1, &monitor);
	for (size_t i = 0; monitor != 0 && i < turn->count; i++) {
		const struct gp_monitor_counter *counter =
			&turn->entries[i].counter;
		api->select(monitor, GL_TRUE, counter->group_id, 1,
			&(GLuint){counter->id});
	}
	return monitor;
}

static bool is_record_of(
	const struct gp_turn_entry *entry, const GLuint *record) {
	return entry->counter.group_id == record[0] &&
		entry->counter.id == record[1];
}

static const struct gp_turn_entry *find_entry(
	const struct gp_turn *turn, const GLuint *record, size_t position) {
	if (position < turn->count &&
		is_record_of(&turn->entries[position], record)) {
		return &turn->entries[position];
	}
	struct gp_turn_entry key = {.counter = {record[0], record[1]}};
	return bsearch(
		&key, turn->entries, turn->count, sizeof(key), compare_entries);
}

static bool is_in_range(
	const struct gp_monitor_counter *counter, struct gp_value value) {
	if (value.kind != counter->most.kind) {
		return true;
	}
	if (value.kind == GP_VALUE_REAL) {
		return value.real >= counter->least.real &&
			value.real <= counter->most.real;
	}
	return value.kind == GP_VALUE_ABSENT ||
		(value.count >= counter->least.count &&
			value.count <= counter->most.count);
}

static void set_cell(const struct gp_turn_entry *entry, const GLuint *words,
	uint64_t cycles, struct gp_frame *frame) {
	struct gp_value value = gp_monitor_value(entry->counter.type, words);
	size_t cell = entry->input->cell;
	if (cycles > entry->safe_cycles) {
		gp_explain_empty(entry->input->counter->source->impl,
			"Mesa keeps 32 bits of each count, so some shader counters are empty in frames long enough to overflow them");
	} else if (!is_in_range(&entry->counter, value)) {
		gp_log("the driver gave '%s' a value outside its own range; "
		       "leaving such cells empty",
			entry->input->counter->name);
	} else if (gp_frame_get(frame, cell).kind == GP_VALUE_ABSENT) {
		gp_frame_set(frame, cell, value);
	}
}

/*
 * For how long a Radeon counted. With no room for a clock, that is 0 or as long
 * as can be. Of its counters, only the constants are narrower than 64 bits.
 */
static uint64_t count_cycles(
	const struct gp_turn *turn, const GLuint *words, size_t word_count) {
	uint64_t cycles = 0;
	for (size_t at = 0, i = 0; at + GP_RECORD_MAX_WORDS <= word_count;
		i++) {
		const struct gp_turn_entry *entry =
			find_entry(turn, &words[at], i);
		if (!entry) {
			break;
		}
		GLenum type = entry->counter.type;
		const GLuint *value = &words[at + GP_RECORD_HEAD_WORDS];
		if (entry->is_clock) {
			return gp_monitor_value(type, value).count;
		}
		if (type == GL_UNSIGNED_INT64_AMD &&
			(value[0] | value[1]) != 0) {
			cycles = UINT64_MAX;
		}
		at += GP_RECORD_HEAD_WORDS + gp_monitor_value_words(type);
	}
	return cycles;
}

bool gp_turn_fill(const struct gp_turn *turn, const GLuint *words,
	size_t word_count, struct gp_frame *frame) {
	uint64_t cycles =
		turn->has_clock ? count_cycles(turn, words, word_count) : 0;
	if (turn->has_clock && word_count > 0 && cycles == 0) {
		return false;
	}
	size_t records = 0;
	for (size_t at = 0; at + GP_RECORD_HEAD_WORDS < word_count; records++) {
		/* An unknown record has no length, and hides the rest. */
		const struct gp_turn_entry *entry =
			find_entry(turn, &words[at], records);
		if (!entry) {
			break;
		}
		const GLuint *value = &words[at + GP_RECORD_HEAD_WORDS];
		at += GP_RECORD_HEAD_WORDS +
			gp_monitor_value_words(entry->counter.type);
		if (at > word_count) {
			break;
		}
		if (entry->input) {
			set_cell(entry, value, cycles, frame);
		}
	}
	if (records < turn->count) {
		gp_log("the driver left counters out of a monitor's result; "
		       "their cells are empty in such frames");
	}
	return true;
}

void gp_turn_sum_passes(const struct gp_turn *turn, struct gp_frame *frame) {
	for (size_t i = 0; i < turn->count; i++) {
		const struct gp_turn_entry *entry = &turn->entries[i];
		if (!entry->input) {
			continue;
		}
		size_t cell = entry->input->cell;
		if (entry->counter.type == GL_UNSIGNED_INT64_AMD) {
			gp_sum_passes(frame, cell);
		} else { /* a constant of the chip */
			gp_frame_set(frame, cell,
				gp_frame_get(frame->next_pass, cell));
		}
	}
}

static bool has_debug_output_on(const struct gp_gl *gl) {
	return (gp_gl_has_version(gl, 43, 32) ||
		       gp_gl_has_extension(gl, "GL_KHR_debug")) &&
		GP_GL_FUNCTION(gl, glIsEnabled)(GL_DEBUG_OUTPUT);
}

/*
 * Whether the driver agrees to begin the draft. It may refuse counters that fit
 * their slots (nouveau's take several each, Intel's need a permission), and
 * only a GL error says so. The game sees nothing of that error.
 */
static bool driver_accepts(const struct planner *planner) {
	const struct gp_monitor_api *api = planner->api;
	const struct gp_gl *gl = planner->gl;
	PFNGLGETERRORPROC get_error = GP_GL_FUNCTION(gl, glGetError);
	bool debugging = has_debug_output_on(gl);
	if (debugging) {
		GP_GL_FUNCTION(gl, glDisable)(GL_DEBUG_OUTPUT);
	}
	GLenum pending = get_error();
	if (planner->rotation->games_error == GL_NO_ERROR) {
		planner->rotation->games_error = pending;
	}

	GLuint monitor = gp_turn_create_monitor(&planner->draft, api);
	bool selected = get_error() == GL_NO_ERROR;
	api->begin(monitor);
	bool begun = get_error() == GL_NO_ERROR;
	if (begun) {
		api->end(monitor);
	}
	if (monitor != 0) {
		api->delete_monitors(1, &monitor);
	}

	if (debugging) {
		GP_GL_FUNCTION(gl, glEnable)(GL_DEBUG_OUTPUT);
	}
	return selected && begun;
}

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
	return planner->groups->radeon || driver_accepts(planner);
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
		gp_explain_empty(planner->source,
			"column '%s' stays empty: groups %s and %s cannot be "
			"measured in the same frame; log its counters as columns "
			"of their own, which take turns",
			set->column, planner->mode_setter->name, group->name);
	} else if (group) {
		gp_explain_empty(planner->source,
			"column '%s' stays empty: group %s measures only %zu "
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
			gp_explain_empty(planner->source,
				"the driver refuses to measure column '%s', which "
				"stays empty%s",
				set->column,
				planner->groups->intel
					? " (try 'sysctl dev.i915.perf_stream_paranoid=0', with no other profiler running)"
					: "; is another profiler running?");
		}
	}
}

/* Leaves the draft empty once no set is waiting. */
static void draft_turn(struct planner *planner, bool ask) {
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

/*
 * Counter 0 of these groups counts every cycle, so that it tells a result of
 * zeros from one that was never sampled. A turn with no room for one has eight
 * other counters of the front end, which sees every frame.
 */
static void add_clock(struct gp_turn *turn, const struct planner *planner) {
	static const char clock_groups[][8] = {"CPF", "GRBM", "CPG", "CPC"};
	const struct gp_groups *groups = planner->groups;
	const struct gp_group *roomy = NULL;
	turn->has_clock = true;
	for (size_t i = 0; i < GP_LENGTH(clock_groups); i++) {
		const struct gp_group *group =
			gp_groups_find(groups, clock_groups[i]);
		if (!group) {
			continue;
		}
		for (size_t at = 0; at < turn->count; at++) {
			if (is_record_of(&turn->entries[at],
				    (GLuint[]){group->id, 0})) {
				turn->entries[at].is_clock = true;
				return;
			}
		}
		if (!roomy &&
			planner->slots_used[group - groups->all] <
				group->slots) {
			roomy = group;
		}
	}
	if (roomy) {
		struct gp_turn_entry *clock = &turn->entries[turn->count++];
		clock->is_clock = true;
		gp_monitor_counter_init(
			&clock->counter, planner->api, roomy->id, 0);
	}
}

static bool add_turn(struct planner *planner) {
	struct gp_rotation *rotation = planner->rotation;
	draft_turn(planner, false);
	if (planner->draft.count > 0 && !driver_accepts_draft(planner)) {
		draft_turn(planner, true);
	}
	struct gp_turn turn = {.count = planner->draft.count};
	if (turn.count > 0) {
		turn.entries = calloc(turn.count + 1, sizeof(*turn.entries));
	}
	if (!turn.entries) {
		return false;
	}
	memcpy(turn.entries, planner->draft.entries,
		turn.count * sizeof(*turn.entries));
	/* RDNA 3 has only the constants on Mesa 22.3. */
	if (planner->groups->radeon && planner->groups->count > 1) {
		add_clock(&turn, planner);
	}
	/* The order of Mesa's results is the quickest to read. */
	qsort(turn.entries, turn.count, sizeof(*turn.entries), compare_entries);
	rotation->turns[rotation->count++] = turn;
	for (size_t i = 0; i < planner->request->set_count; i++) {
		if (planner->states[i] == SET_WAITING &&
			is_drafted(planner, &planner->request->sets[i])) {
			planner->states[i] = SET_PLACED;
		}
	}
	return true;
}

static void fill_rotation(struct planner *planner) {
	const struct gp_request *request = planner->request;
	for (size_t i = 0; i < request->input_count; i++) {
		const struct gp_input *input = &request->inputs[i];
		const struct gp_group *group =
			&planner->groups->all[group_of(input)];
		size_t index = gp_key_counter(input->counter->key);
		planner->entries[i].input = input;
		planner->entries[i].safe_cycles =
			gp_radeon_safe_cycles(planner->chip, group, index);
		gp_monitor_counter_init(&planner->entries[i].counter,
			planner->api, group->id, group->counter_ids[index]);
	}
	for (size_t i = 0; i < request->set_count; i++) {
		if (!fits_alone(planner, &request->sets[i])) {
			planner->states[i] = SET_IMPOSSIBLE;
		}
	}
	/* Each turn places at least one set. */
	while (planner->rotation->count < request->set_count &&
		add_turn(planner)) {
	}
}

void gp_rotation_init(struct gp_rotation *rotation,
	const struct gp_request *request, const struct gp_groups *groups,
	const struct gp_radeon_chip *chip, const struct gp_monitor_api *api,
	const struct gp_gl *gl) {
	size_t inputs = request->input_count, sets = request->set_count;
	*rotation =
		(struct gp_rotation){calloc(sets, sizeof(*rotation->turns))};
	struct planner planner = {
		.rotation = rotation,
		.source = request->inputs[0].counter->source->impl,
		.request = request,
		.groups = groups,
		.chip = chip,
		.api = api,
		.gl = gl,
		.entries = calloc(inputs, sizeof(*planner.entries)),
		.states = calloc(sets, sizeof(*planner.states)),
		.draft.entries = calloc(inputs, sizeof(*planner.entries)),
		.drafted = calloc(inputs, sizeof(*planner.drafted)),
		.slots_used = calloc(groups->count, sizeof(size_t)),
	};
	if (rotation->turns && planner.entries && planner.states &&
		planner.draft.entries && planner.drafted &&
		planner.slots_used) {
		fill_rotation(&planner);
	}
	free(planner.entries);
	free(planner.states);
	free(planner.draft.entries);
	free(planner.drafted);
	free(planner.slots_used);
}

void gp_rotation_finish(struct gp_rotation *rotation) {
	for (size_t i = 0; i < rotation->count; i++) {
		free(rotation->turns[i].entries);
	}
	free(rotation->turns);
}
