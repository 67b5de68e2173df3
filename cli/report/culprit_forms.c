#include <inttypes.h>
#include <stdlib.h>

#include "cli/common/json.h"
#include "cli/common/markdown.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/report/culprit_forms.h"

#define MARKDOWN_GROUPS 3
#define LIBRARIES_SHOWN 5
#define JSON_FUNCTIONS 50
#define TREES_MAX 200

/* A call with less of its frame than this is left out of the page's tree. */
#define TREE_LEAST_SHARE 0.02

void gp_report_print_hitch_culprits(const struct gp_report *report,
	const struct gp_hitch *hitch, size_t most, FILE *out) {
	struct gp_culprit_list list = gp_culprits_of(report->culprits, hitch);
	for (size_t i = 0; i < list.count && i < most; i++) {
		char *prefix = gp_format("%15.0f ms  ", list.items[i].ms);
		gp_print_paragraph(out, prefix, list.items[i].text);
		free(prefix);
	}
}

static const char *cause_of(const struct gp_culprit_group *group) {
	return gp_cause_name(gp_part_cause(group->part));
}

void gp_report_print_culprits(
	const struct gp_report *report, size_t most, FILE *out) {
	const struct gp_culprits *culprits = report->culprits;
	/* So few hitches are all listed, each with its own. */
	if (!culprits || culprits->group_count == 0 ||
		report->account.hitch_count <= 2) {
		return;
	}
	fputs("\nCulprits, by time lost\n", out);
	for (size_t i = 0; i < culprits->group_count && i < most; i++) {
		const struct gp_culprit_group *group = &culprits->groups[i];
		char *prefix = gp_format("  %6.0f ms %3zux  %-8s", group->ms,
			group->hitch_count, cause_of(group));
		gp_print_paragraph(out, prefix, group->text);
		free(prefix);
	}
}

static double percent_of(
	const struct gp_profile *profile, const struct gp_share *share) {
	return 100 * share->ms / profile->frame_ms;
}

static const struct gp_profile *profile_of(const struct gp_report *report) {
	const struct gp_profile *profile =
		report->culprits ? &report->culprits->profile : NULL;
	return profile && profile->frame_ms > 0 && profile->function_count > 0
		? profile
		: NULL;
}

static bool is_cpu_bound(const struct gp_report *report) {
	return gp_account_limit_percent(&report->account, GP_LIMIT_CPU) +
		gp_account_limit_percent(&report->account, GP_LIMIT_DRIVER) >
		50;
}

void gp_report_print_profile(
	const struct gp_report *report, size_t most, FILE *out) {
	const struct gp_profile *profile = profile_of(report);
	if (!profile || !is_cpu_bound(report)) {
		return;
	}
	fprintf(out, "\n%-32s%s\n", "Ordinary frames, by library",
		"and by function");
	for (size_t i = 0;
		i < profile->function_count && i < most && i < JSON_FUNCTIONS;
		i++) {
		const struct gp_share *function = &profile->functions[i];
		if (i < profile->library_count) {
			fprintf(out, "  %3.0f%%  ",
				percent_of(profile, &profile->libraries[i]));
			gp_print_cell(out, profile->libraries[i].name, 22);
		} else {
			fprintf(out, "%30s", "");
		}
		fprintf(out, "  %3.0f%%  ", percent_of(profile, function));
		int width = gp_text_width(function->name);
		gp_print_cell(out, function->name, width < 42 ? width : 42);
		fputc('\n', out);
	}
}

void gp_report_print_culprits_markdown(
	const struct gp_report *report, FILE *out) {
	const struct gp_culprits *culprits = report->culprits;
	for (size_t i = 0;
		culprits && i < culprits->group_count && i < MARKDOWN_GROUPS;
		i++) {
		const struct gp_culprit_group *group = &culprits->groups[i];
		fprintf(out, "- %.0f ms lost in %zu hitch%s: ", group->ms,
			group->hitch_count,
			group->hitch_count == 1 ? "" : "es");
		gp_markdown_text(out, group->text);
		fputs(".\n", out);
	}
	const struct gp_profile *profile = profile_of(report);
	if (!profile || !is_cpu_bound(report)) {
		return;
	}
	fputs("- Ordinary frames, by library", out);
	for (size_t i = 0; i < profile->library_count && i < LIBRARIES_SHOWN;
		i++) {
		fprintf(out, "%c %.0f%% ", i == 0 ? ':' : ',',
			percent_of(profile, &profile->libraries[i]));
		gp_markdown_text(out, profile->libraries[i].name);
	}
	fputs(".\n", out);
}

static double to_tenths(double ms) {
	return round(ms * 10) / 10;
}

static void add_object(
	struct json_object *item, const struct gp_object *object) {
	if (!object || object->type == GP_OBJECT_NONE) {
		json_object_object_add(item, "object", NULL);
		return;
	}
	struct json_object *entry = gp_json_add_object(item, "object");
	char *hash = gp_format("0x%016" PRIx64, object->hash);
	gp_json_set_text(entry, "type", gp_object_type_name(object->type));
	json_object_object_add(entry, "id",
		object->id ? json_object_new_uint64(object->id) : NULL);
	gp_json_set_text(entry, "hash", object->hash ? hash : NULL);
	gp_json_set_text(entry, "label", *object->label ? object->label : NULL);
	free(hash);
}

void gp_report_add_hitch_culprits_json(struct json_object *entry,
	const struct gp_report *report, const struct gp_hitch *hitch) {
	struct json_object *array = gp_json_add_array(entry, "culprits");
	struct gp_culprit_list list = gp_culprits_of(report->culprits, hitch);
	for (size_t i = 0; i < list.count; i++) {
		const struct gp_culprit *culprit = &list.items[i];
		struct json_object *item = gp_json_append_object(array);
		gp_json_set_real(item, "ms", to_tenths(culprit->ms));
		gp_json_set_text(item, "text", culprit->text);
		gp_json_set_text(item, "function", culprit->function);
		gp_json_set_text(item, "module", culprit->module);
		gp_json_set_text(item, "caller", culprit->caller);
		gp_json_set_text(item, "system_call", culprit->system_call);
		gp_json_set_text(item, "file", culprit->file);
		gp_json_set_flag(item, "cut", culprit->is_cut);
		add_object(item, culprit->object);
	}
}

static void add_profile(
	struct json_object *root, const struct gp_profile *profile) {
	struct json_object *object = gp_json_add_object(root, "profile");
	gp_json_set_count(object, "frames", profile->frame_count);
	struct json_object *libraries = gp_json_add_array(object, "libraries");
	for (size_t i = 0; i < profile->library_count; i++) {
		struct json_object *item = gp_json_append_object(libraries);
		gp_json_set_text(item, "name", profile->libraries[i].name);
		gp_json_set_real(item, "percent",
			to_tenths(percent_of(profile, &profile->libraries[i])));
	}
	struct json_object *functions = gp_json_add_array(object, "functions");
	for (size_t i = 0; i < profile->function_count && i < JSON_FUNCTIONS;
		i++) {
		struct json_object *item = gp_json_append_object(functions);
		gp_json_set_text(item, "name", profile->functions[i].name);
		gp_json_set_text(item, "module", profile->functions[i].module);
		gp_json_set_real(item, "percent",
			to_tenths(percent_of(profile, &profile->functions[i])));
	}
}

void gp_report_add_culprits_json(
	struct json_object *root, const struct gp_report *report) {
	const struct gp_culprits *culprits = report->culprits;
	struct json_object *groups = gp_json_add_array(root, "culprits");
	for (size_t i = 0; culprits && i < culprits->group_count; i++) {
		const struct gp_culprit_group *group = &culprits->groups[i];
		struct json_object *item = gp_json_append_object(groups);
		gp_json_set_text(item, "text", group->text);
		gp_json_set_text(item, "cause", cause_of(group));
		gp_json_set_real(item, "lost_ms", to_tenths(group->ms));
		gp_json_set_count(item, "hitches", group->hitch_count);
		gp_json_set_count(item, "worst_frame", group->worst->frame);
		gp_json_set_real(item, "worst_time_s", group->worst->time_s);
	}
	const struct gp_profile *profile = profile_of(report);
	if (profile) {
		add_profile(root, profile);
	} else {
		json_object_object_add(root, "profile", NULL);
	}
}

/* Rows of [depth, name, ms, usual ms], each caller before its callees. */
static void add_tree(
	struct json_object *hitch, const struct gp_growth *growth) {
	struct json_object *rows = gp_json_add_array(hitch, "tree");
	double least_ms = growth->nodes[0].ms * TREE_LEAST_SHARE;
	for (uint32_t at = growth->nodes[0].first_callee; at != 0;) {
		const struct gp_growth_node *node = &growth->nodes[at];
		if (node->ms >= least_ms) {
			int depth = 0;
			for (uint32_t up = node->caller; up != 0;
				up = growth->nodes[up].caller) {
				depth++;
			}
			struct json_object *row = json_object_new_array();
			json_object_array_add(row, json_object_new_int(depth));
			json_object_array_add(row,
				gp_json_text(
					gp_growth_function(growth, at)->name));
			json_object_array_add(
				row, gp_json_real(to_tenths(node->ms)));
			json_object_array_add(
				row, gp_json_real(to_tenths(node->usual_ms)));
			json_object_array_add(rows, row);
		}
		at = gp_growth_next(growth, at, 0, node->ms >= least_ms);
	}
}

void gp_report_add_call_trees(
	struct json_object *hitches, const struct gp_report *report) {
	const struct gp_stacks *stacks =
		report->culprits ? report->culprits->stacks : NULL;
	if (!stacks) {
		return;
	}
	struct gp_growth growth;
	gp_growth_init(&growth, stacks);
	for (size_t i = 0;
		i < json_object_array_length(hitches) && i < TREES_MAX; i++) {
		const struct gp_hitch *hitch = report->longest_hitches[i];
		const struct gp_stack_batch *frame =
			gp_stacks_of_frame(stacks, hitch->frame, hitch->time_s);
		if (!frame) {
			continue;
		}
		gp_growth_clear(&growth);
		for (size_t j = 0; j < frame->sample_count; j++) {
			gp_growth_add(&growth,
				&stacks->samples[frame->first_sample + j]);
		}
		gp_growth_compare(&growth, frame, hitch->usual_ms);
		add_tree(json_object_array_get_idx(hitches, i), &growth);
	}
	gp_growth_finish(&growth);
}
