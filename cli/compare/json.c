#include "cli/common/json.h"
#include "cli/compare/comparison.h"

static void fill_side(struct json_object *object, const struct gp_side *side) {
	const struct gp_run *first = &side->runs[0];
	struct gp_side_totals totals = gp_side_totals_of(side);
	gp_json_set_text(object, "log", first->path);
	gp_json_set_text(
		object, "program", first->conditions[GP_CONDITION_PROGRAM]);
	gp_json_set_text(object, "gpu", first->conditions[GP_CONDITION_GPU]);
	gp_json_set_text(
		object, "driver", first->conditions[GP_CONDITION_DRIVER]);
	gp_json_set_count(object, "surface", first->surface);
	gp_json_set_count(object, "frames", totals.frames);
	gp_json_set_count(object, "loading_frames", totals.loading_frames);
	gp_json_set_real(object, "duration_s", totals.duration_s);
	gp_json_set_real(object, "hitch_count",
		first->sampled ? NAN : (double)totals.hitch_count);
	gp_frame_times_to_json(object, &totals.times);
}

static void add_side(
	struct json_object *root, const char *key, const struct gp_side *side) {
	struct json_object *object = gp_json_add_object(root, key);
	fill_side(object, side);
	struct json_object *runs = gp_json_add_array(object, "runs");
	for (size_t i = 0; i < side->run_count; i++) {
		fill_side(gp_json_append_object(runs),
			&(struct gp_side){
				.runs = &side->runs[i], .run_count = 1});
	}
}

static void fill_change(
	struct json_object *object, const struct gp_compared *compared) {
	const struct gp_change *change = &compared->change;
	double amount = change->after - change->before;
	gp_json_set_text(object, "name", compared->name);
	gp_json_set_text(object, "unit", compared->unit);
	gp_json_set_real(object, "before", change->before);
	gp_json_set_real(object, "after", change->after);
	gp_json_set_real(object, "change", amount);
	gp_json_set_real(object, "change_low", change->low);
	gp_json_set_real(object, "change_high", change->high);
	gp_json_set_real(
		object, "change_percent", gp_change_percent(change, amount));
	gp_json_set_flag(object, "significant", change->significant);
}

static void add_passes(
	struct json_object *root, const struct gp_compared_passes *passes) {
	struct json_object *list = gp_json_add_array(root, "passes");
	for (size_t i = 0; i < passes->count; i++) {
		const struct gp_compared_pass *pass = &passes->items[i];
		struct json_object *entry = gp_json_append_object(list);
		fill_change(entry,
			&(struct gp_compared){.name = pass->title,
				.unit = passes->unit,
				.change = pass->change});
		gp_json_set_text(
			entry, "outcome", gp_pass_fate_name(pass->fate));
	}
}

static void add_sentences(struct json_object *root, const char *key,
	const struct gp_sentences *sentences) {
	struct json_object *list = gp_json_add_array(root, key);
	for (size_t i = 0; i < sentences->count; i++) {
		json_object_array_add(list, gp_json_text(sentences->items[i]));
	}
}

static void add_gates(
	struct json_object *root, const struct gp_comparison *comparison) {
	struct json_object *list = gp_json_add_array(root, "gates");
	double frame_ms_percent = NAN;
	for (size_t i = 0; i < comparison->gate_count; i++) {
		const struct gp_gate *gate = &comparison->gates[i];
		struct json_object *entry = gp_json_append_object(list);
		gp_json_set_text(entry, "figure", gate->compared->name);
		gp_json_set_real(entry, "percent", gate->percent);
		gp_json_set_flag(entry, "exceeded", gate->exceeded);
		if (gate->compared == &comparison->frame_ms) {
			frame_ms_percent = gate->percent;
		}
	}
	gp_json_set_real(root, "fail_above_percent", frame_ms_percent);
	gp_json_set_flag(root, "failed", comparison->failed);
}

void gp_comparison_print_json(
	const struct gp_comparison *comparison, FILE *out) {
	struct json_object *root = json_object_new_object();
	gp_json_set_text(
		root, "verdict", gp_conclusion_name(comparison->verdict));
	gp_json_set_text(root, "summary", comparison->summary);
	add_sentences(root, "why", &comparison->why);
	add_side(root, "before", &comparison->before);
	add_side(root, "after", &comparison->after);
	struct json_object *figures = gp_json_add_object(root, "figures");
	for (enum gp_judged figure = 0; figure < GP_JUDGED_COUNT; figure++) {
		const struct gp_compared *judged = &comparison->judged[figure];
		fill_change(gp_json_add_object(figures, judged->name), judged);
	}
	fill_change(
		gp_json_add_object(root, "frame_ms"), &comparison->frame_ms);
	struct json_object *counters = gp_json_add_array(root, "counters");
	for (size_t i = 0; i < comparison->counter_count; i++) {
		fill_change(gp_json_append_object(counters),
			&comparison->counters[i]);
	}
	add_passes(root, &comparison->passes);
	add_sentences(root, "warnings", &comparison->warnings);
	add_gates(root, comparison);
	gp_json_print(out, root);
}
