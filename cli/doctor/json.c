#include <math.h>

#include "cli/doctor/diagnosis.h"
#include "cli/doctor/measure.h"

static void add_finding(
	struct json_object *out, const struct gp_finding *finding) {
	const struct gp_check *check = &finding->check;
	gp_json_set_text(out, "counter", check->counter);
	gp_json_set_text(out, "api", check->vulkan ? "vulkan" : "gl");
	gp_json_set_text(out, "source", finding->source);
	gp_json_set_text(out, "check", check->subject);
	gp_json_set_text(out, "result", gp_verdict_name(finding->verdict));
	gp_json_set_text(out, "reason",
		finding->verdict == GP_VERDICT_PASS ? NULL
						    : finding->reason.text);
	gp_json_set_real(out, "measured", finding->measured);
	bool made = finding->verdict != GP_VERDICT_UNAVAILABLE;
	gp_json_set_real(out, "expected_min", made ? check->low : NAN);
	gp_json_set_real(out, "expected_max", made ? check->high : NAN);
	gp_json_set_flag(out, "sync", check->synced);
}

static void add_cost(struct json_object *out, const struct gp_cost *cost) {
	gp_json_set_text(out, "counters", cost->counters);
	gp_json_set_real(out, "frame_ms", cost->median_ms);
	gp_json_set_real(out, "min_ms", cost->lowest_ms);
	gp_json_set_real(out, "max_ms", cost->highest_ms);
	gp_json_set_real(out, "added_ms", cost->added_ms);
	gp_json_set_flag(out, "significant", cost->distinct);
}

/* Every column's median in every scene, for what no check asks. */
static void add_readings(
	struct json_object *out, const struct gp_capture *log) {
	for (size_t i = GP_COLUMN_FRAME_MS; log && i < log->column_count; i++) {
		const char *name = log->columns[i].name;
		struct json_object *medians = gp_json_add_object(out, name);
		for (enum gp_scene scene = 0; scene < GP_SCENE_COUNT; scene++) {
			gp_json_set_real(medians, gp_scenes[scene].name,
				gp_scene_median(log, name, scene));
		}
	}
}

struct json_object *gp_diagnosis_to_json(const struct gp_diagnosis *diagnosis) {
	struct json_object *root = json_object_new_object();
	gp_json_set_count(root, "format_version", 1);
	gp_json_set_flag(root, "passed", gp_diagnosis_passed(diagnosis));
	struct json_object *checks = gp_json_add_array(root, "checks");
	for (size_t i = 0; i < gp_check_count; i++) {
		add_finding(gp_json_append_object(checks),
			&diagnosis->exam.findings[i]);
	}
	struct json_object *costs = gp_json_add_array(root, "cost");
	for (size_t i = 0; diagnosis->has_costs && i < GP_COST_SETTINGS; i++) {
		add_cost(gp_json_append_object(costs), &diagnosis->costs[i]);
	}
	json_object_object_add(
		root, "messages", json_object_get(diagnosis->messages));
	json_object_object_add(
		root, "machine", json_object_get(diagnosis->machine));
	add_readings(gp_json_add_object(root, "readings"), diagnosis->free_log);
	add_readings(gp_json_add_object(root, "sync_readings"),
		diagnosis->synced_log);
	return root;
}
