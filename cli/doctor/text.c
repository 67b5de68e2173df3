#include <math.h>
#include <string.h>

#include "cli/common/figure.h"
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

static void print_judged(FILE *out, const struct gp_exam *exam) {
	if (gp_exam_count(exam, GP_VERDICT_UNAVAILABLE) == gp_check_count) {
		return;
	}
	fprintf(out, "\n%8s%-20s  %-26s %8s  %s\n", "", "counter", "check",
		"measured", "expected");
	for (size_t i = 0; i < gp_check_count; i++) {
		if (exam->findings[i].verdict != GP_VERDICT_UNAVAILABLE) {
			print_finding(out, &exam->findings[i]);
		}
	}
}

static bool share_reason(
	const struct gp_finding *a, const struct gp_finding *b) {
	return b->verdict == GP_VERDICT_UNAVAILABLE &&
		strcmp(a->reason.text, b->reason.text) == 0;
}

/* Neighbours with one reason are named together. */
static void print_unavailable(FILE *out, const struct gp_exam *exam) {
	const struct gp_finding *end = exam->findings + gp_check_count;
	for (const struct gp_finding *at = exam->findings; at < end; at++) {
		if (at->verdict != GP_VERDICT_UNAVAILABLE) {
			continue;
		}
		fprintf(out, "  unavailable  %s", at->check.counter);
		for (; at + 1 < end && share_reason(at, at + 1); at++) {
			if (strcmp(at[0].check.counter, at[1].check.counter) !=
				0) {
				fprintf(out, ", %s", at[1].check.counter);
			}
		}
		fputs("\n      ", out);
		gp_print_text(out, at->reason.text);
		fputc('\n', out);
	}
}

static void print_costs(FILE *out, const struct gp_cost *costs) {
	fprintf(out,
		"\nFrame time of a small scene (median and range of %d runs):\n",
		GP_COST_ROUNDS);
	for (size_t i = 0; i < GP_COST_SETTINGS; i++) {
		const struct gp_cost *cost = &costs[i];
		if (isnan(cost->median_ms)) {
			fprintf(out, "  %-8s did not run\n", cost->counters);
			continue;
		}
		fprintf(out, "  %-8s %7.3f ms  (%.3f to %.3f)", cost->counters,
			cost->median_ms, cost->lowest_ms, cost->highest_ms);
		if (i > 0 && !isnan(cost->added_ms)) {
			fprintf(out, "  %+.3f ms%s", cost->added_ms,
				cost->distinct ? "" : ", within the spread");
		}
		fputc('\n', out);
	}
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
	gp_print_text(out, diagnosis->gpu ? diagnosis->gpu : "No GL context");
	fputc('\n', out);
	if (diagnosis->software) {
		fputs("This is a software renderer: no work reaches a GPU or "
		      "its counters.\n",
			out);
	}
	print_judged(out, exam);
	fputc('\n', out);
	print_unavailable(out, exam);
	if (diagnosis->has_costs) {
		print_costs(out, diagnosis->costs);
	}
	print_messages(out, diagnosis->messages);
	fprintf(out, "\n%zu passed, %zu failed, %zu unavailable.\n",
		gp_exam_count(exam, GP_VERDICT_PASS),
		gp_exam_count(exam, GP_VERDICT_FAIL),
		gp_exam_count(exam, GP_VERDICT_UNAVAILABLE));
}
