#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/doctor/diagnosis.h"
#include "cli/doctor/measure.h"
#include "cli/doctor/privacy.h"
#include "counters/util/array.h"

static void add_finding(
	struct json_object *out, const struct gp_finding *finding) {
	const struct gp_check *check = &finding->check;
	gp_json_set_text(out, "counter", check->counter);
	gp_json_set_text(out, "api", gp_api_name(check->api));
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
	gp_json_set_flag(out, "sync", check->mode == GP_MODE_SYNCED);
}

static void add_cost(struct json_object *out, const struct gp_cost *cost) {
	gp_json_set_text(out, "counters", cost->counters);
	gp_json_set_real(out, "frame_ms", cost->median_ms);
	gp_json_set_real(out, "min_ms", cost->lowest_ms);
	gp_json_set_real(out, "max_ms", cost->highest_ms);
	gp_json_set_real(out, "added_ms", cost->added_ms);
	gp_json_set_flag(out, "significant", cost->distinct);
	gp_json_set_real(
		out, "min_overlap_percent", cost->lowest_overlap_percent);
	gp_json_set_real(
		out, "max_overlap_percent", cost->highest_overlap_percent);
}

static void add_driver(struct json_object *out, const struct gp_driver *row) {
	static const char *const timings[] = {
		[GP_TIMING_STAMPS] = "stamps",
		[GP_TIMING_ELAPSED] = "elapsed",
		[GP_TIMING_BUSY] = "busy",
		[GP_TIMING_SOFTWARE] = "software",
		[GP_TIMING_NONE] = "none",
	};
	static const char *const statistics[] = {
		[GP_STATISTICS_COSTLY] = "costly",
		[GP_STATISTICS_FREE] = "free",
		[GP_STATISTICS_ONE_AT_A_TIME] = "one_at_a_time",
	};
	gp_json_set_text(out, "name", row->name[0] ? row->name : NULL);
	gp_json_set_text(out, "timing", timings[row->timing]);
	gp_json_set_text(out, "statistics", statistics[row->statistics]);
#define ADD_FLAG(name) gp_json_set_flag(out, #name, row->name)
	ADD_FLAG(software);
	ADD_FLAG(timing_on_request);
	ADD_FLAG(stamps_too);
	ADD_FLAG(cuts_freely);
	ADD_FLAG(tiler);
	ADD_FLAG(polls_freely);
	ADD_FLAG(reads_clock_freely);
	ADD_FLAG(blits_freely);
	ADD_FLAG(fence_wait_blocks_swap);
#undef ADD_FLAG
}

/* The rest of a sidecar is of no use here, or tells where and when it ran. */
static void add_sidecar(struct json_object *out, struct json_object *sidecar) {
	static const char *const keys[] = {"api", "gpu", "vendor", "driver",
		"cpu", "ram_bytes", "counters", "sync", "passes", "sources",
		"empty_columns", "dropped_rows", "finished"};
	for (size_t i = 0; i < GP_LENGTH(keys); i++) {
		json_object_object_add(out, keys[i],
			json_object_get(
				json_object_object_get(sidecar, keys[i])));
	}
}

/* The variables that choose a driver, or change what it does. */
static void add_environment(struct json_object *out) {
	static const char *const prefixes[] = {"AMD_DEBUG=", "GALLIUM_",
		"LIBGL_", "MESA_", "mesa_", "DRI_PRIME=", "PAN_", "RADV_",
		"VK_ICD_", "VK_DRIVER_", "VK_INSTANCE_", "VK_LOADER_", "__GL_",
		"__NV_"};
	for (char **entry = environ; *entry; entry++) {
		for (size_t i = 0; i < GP_LENGTH(prefixes); i++) {
			if (strncmp(*entry, prefixes[i], strlen(prefixes[i])) ==
				0) {
				json_object_array_add(
					out, gp_json_text(*entry));
			}
		}
	}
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

static void add_api(
	struct json_object *out, const struct gp_api_diagnosis *found) {
	struct json_object *costs = gp_json_add_array(out, "cost");
	for (size_t i = 0; i < found->costs.count; i++) {
		add_cost(gp_json_append_object(costs),
			&found->costs.settings[i]);
	}
	if (found->gpu) {
		add_driver(
			gp_json_add_object(out, "driver_row"), &found->driver);
	} else {
		gp_json_set_text(out, "driver_row", NULL);
	}
	struct json_object *runs = gp_json_add_array(out, "runs");
	for (enum gp_mode mode = 0; mode < GP_MODE_COUNT; mode++) {
		if (found->trials[mode].sidecar) {
			add_sidecar(gp_json_append_object(runs),
				found->trials[mode].sidecar);
		}
	}
	static const char *const keys[GP_MODE_COUNT] = {
		[GP_MODE_PLAIN] = "readings",
		[GP_MODE_SYNCED] = "sync_readings",
		[GP_MODE_PASSES] = "pass_readings",
	};
	for (enum gp_mode mode = 0; mode < GP_MODE_COUNT; mode++) {
		add_readings(gp_json_add_object(out, keys[mode]),
			found->trials[mode].log);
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
	json_object_object_add(
		root, "messages", json_object_get(diagnosis->messages));
	json_object_object_add(
		root, "machine", json_object_get(diagnosis->machine));
	add_environment(gp_json_add_array(root, "environment"));
	add_api(root, &diagnosis->apis[GP_API_GL]);
	add_api(gp_json_add_object(root, "vulkan"),
		&diagnosis->apis[GP_API_VULKAN]);
	gp_hide_private_paths(root);
	return root;
}
