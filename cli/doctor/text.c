#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/doctor/diagnosis.h"

static void print_expected(FILE *out, const struct gp_check *check) {
	fputs(gp_figure_of(check->low).text, out);
	if (isinf(check->high)) {
		fputs(" or more", out);
	} else if (check->high > check->low) {
		fprintf(out, " to %s", gp_figure_of(check->high).text);
	}
}

static void print_finding(FILE *out, const struct gp_finding *finding) {
	const struct gp_check *check = &finding->check;
	fprintf(out, "  %s  %-20s  %-26s %8s  ",
		gp_verdict_name(finding->verdict), check->counter,
		check->subject, gp_figure_of(finding->measured).text);
	print_expected(out, check);
	if (finding->verdict == GP_VERDICT_FAIL) {
		fprintf(out, ": %s", finding->reason.text);
	}
	fputc('\n', out);
}

static void print_judged(
	FILE *out, const struct gp_exam *exam, enum gp_api api) {
	bool has_heading = false;
	for (size_t i = 0; i < gp_check_count; i++) {
		const struct gp_finding *finding = &exam->findings[i];
		if (finding->check.api != api ||
			finding->verdict == GP_VERDICT_UNAVAILABLE) {
			continue;
		}
		if (!has_heading) {
			fprintf(out, "%8s%-20s  %-26s %8s  %s\n", "", "counter",
				"check", "measured", "expected");
			has_heading = true;
		}
		print_finding(out, finding);
	}
}

static bool share_reason(
	const struct gp_finding *a, const struct gp_finding *b) {
	return b->verdict == GP_VERDICT_UNAVAILABLE &&
		a->check.api == b->check.api &&
		strcmp(a->reason.text, b->reason.text) == 0;
}

/* Neighbours with one reason are named together. */
static void print_unavailable(
	FILE *out, const struct gp_exam *exam, enum gp_api api) {
	const struct gp_finding *end = exam->findings + gp_check_count;
	for (const struct gp_finding *at = exam->findings; at < end; at++) {
		if (at->check.api != api ||
			at->verdict != GP_VERDICT_UNAVAILABLE) {
			continue;
		}
		const struct gp_finding *first = at;
		char *names = gp_format("%s", at->check.counter);
		for (; at + 1 < end && share_reason(at, at + 1); at++) {
			if (strcmp(at[0].check.counter, at[1].check.counter) !=
				0) {
				gp_append(&names, ", %s", at[1].check.counter);
			}
		}
		bool is_all = api != GP_API_NONE &&
			(first == exam->findings ||
				first[-1].check.api != api) &&
			(at + 1 == end || at[1].check.api != api);
		fprintf(out, "  unavailable  %s\n      ",
			is_all ? "every check" : names);
		gp_print_text(out, at->reason.text);
		fputc('\n', out);
		free(names);
	}
}

static void print_costs(FILE *out, const struct gp_costs *costs) {
	fprintf(out,
		"\n  Frame time of a small scene (median and range of %d runs):\n",
		GP_COST_ROUNDS);
	for (size_t i = 0; i < costs->count; i++) {
		const struct gp_cost *cost = &costs->settings[i];
		if (isnan(cost->median_ms)) {
			fprintf(out, "  %-8s did not run\n", cost->counters);
			continue;
		}
		fprintf(out, "  %-8s %7.3f ms  (%.3f to %.3f)", cost->counters,
			cost->median_ms, cost->lowest_ms, cost->highest_ms);
		if (i > 0 && cost->distinct) {
			fprintf(out, "  %+.3f ms a frame", cost->added_ms);
		} else if (i > 0 && !isnan(cost->added_ms)) {
			fputs("  the noise is larger than the cost", out);
		}
		fputc('\n', out);
	}
}

static void print_api(
	FILE *out, const struct gp_diagnosis *diagnosis, enum gp_api api) {
	const struct gp_api_diagnosis *found = &diagnosis->apis[api];
	fputs(api == GP_API_GL ? "OpenGL" : "Vulkan", out);
	if (found->gpu) {
		fputs(": ", out);
		gp_print_text(out, found->gpu);
	}
	fputc('\n', out);
	if (found->driver.software) {
		fputs("This is a software renderer: no work reaches a GPU or its counters.\n",
			out);
	}
	print_judged(out, &diagnosis->exam, api);
	print_unavailable(out, &diagnosis->exam, api);
	if (found->costs.count > 0) {
		print_costs(out, &found->costs);
	}
	fputc('\n', out);
}

static void print_messages(FILE *out, struct json_object *messages) {
	for (size_t i = 0; i < json_object_array_length(messages); i++) {
		fputs(i == 0 ? "\nMessages:\n  " : "  ", out);
		gp_print_text(out,
			json_object_get_string(
				json_object_array_get_idx(messages, i)));
		fputc('\n', out);
	}
}

void gp_diagnosis_print(FILE *out, const struct gp_diagnosis *diagnosis) {
	const struct gp_exam *exam = &diagnosis->exam;
	for (enum gp_api api = 0; api < GP_API_COUNT; api++) {
		print_api(out, diagnosis, api);
	}
	fputs("Call stacks\n", out);
	print_judged(out, exam, GP_API_NONE);
	print_unavailable(out, exam, GP_API_NONE);
	print_messages(out, diagnosis->messages);
	fprintf(out, "\n%zu passed, %zu failed, %zu unavailable.\n",
		gp_exam_count(exam, GP_VERDICT_PASS),
		gp_exam_count(exam, GP_VERDICT_FAIL),
		gp_exam_count(exam, GP_VERDICT_UNAVAILABLE));
}
