#include "cli/common/json.h"
#include "cli/compare/comparison.h"

static void fill_side(
	struct json_object *object, const struct gp_compared_side *side) {
	const struct gp_capture *capture = side->span.capture;
	gp_json_set_text(object, "log", capture->path);
	gp_json_set_text(object, "program", gp_span_program(&side->span));
	gp_json_set_text(object, "gpu", capture->gpu);
	gp_json_set_text(object, "driver", capture->driver);
	gp_json_set_count(object, "surface", side->span.surface->id);
	gp_json_set_count(object, "frames", side->span.count);
	gp_json_set_count(object, "hitch_count", side->hitch_count);
	gp_frame_times_to_json(object, &side->times);
}

static void fill_change(
	struct json_object *object, const struct gp_compared_column *compared) {
	const struct gp_change *change = &compared->change;
	double amount = change->after - change->before;
	gp_json_set_text(object, "name", compared->column->name);
	gp_json_set_text(object, "unit", compared->column->unit);
	gp_json_set_real(object, "before", change->before);
	gp_json_set_real(object, "after", change->after);
	gp_json_set_real(object, "change", amount);
	gp_json_set_real(object, "change_low", change->low);
	gp_json_set_real(object, "change_high", change->high);
	gp_json_set_real(
		object, "change_percent", gp_change_percent(change, amount));
	gp_json_set_flag(
		object, "significant", gp_change_is_significant(change));
}

void gp_comparison_print_json(
	const struct gp_comparison *comparison, FILE *out) {
	struct json_object *root = json_object_new_object();
	fill_side(gp_json_add_object(root, "before"), &comparison->before);
	fill_side(gp_json_add_object(root, "after"), &comparison->after);
	fill_change(
		gp_json_add_object(root, "frame_ms"), &comparison->columns[0]);
	struct json_object *counters = gp_json_add_array(root, "counters");
	for (size_t i = 1; i < comparison->column_count; i++) {
		fill_change(gp_json_append_object(counters),
			&comparison->columns[i]);
	}
	struct json_object *warnings = gp_json_add_array(root, "warnings");
	for (size_t i = 0; i < comparison->warning_count; i++) {
		json_object_array_add(
			warnings, gp_json_text(comparison->warnings[i]));
	}
	gp_json_set_real(
		root, "fail_above_percent", comparison->fail_above_percent);
	gp_json_set_flag(root, "failed", gp_comparison_fails(comparison));
	gp_json_print(out, root);
}
