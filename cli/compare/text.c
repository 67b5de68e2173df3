#include "cli/common/figure.h"
#include "cli/common/terminal.h"
#include "cli/compare/comparison.h"

#define NAME_WIDTH 24

static void print_side(
	const char *title, const struct gp_compared_side *side, FILE *out) {
	fprintf(out, "%-8s", title);
	gp_print_text(out, side->span.capture->path);
	fprintf(out, ", %zu frames\n", side->span.count);
}

/* In percent, or as it is where the mean before was 0. */
static void format_amount(
	char text[16], const struct gp_change *change, double amount) {
	double percent = gp_change_percent(change, amount);
	if (fabs(percent) < 1e4) {
		snprintf(text, 16, "%+.1f%%", percent);
	} else {
		snprintf(text, 16, "%+.3g", amount);
	}
}

static void print_row(
	const char *name, const struct gp_change *change, FILE *out) {
	char amount[16] = "none", low[16], high[16];
	if (change->after != change->before) {
		format_amount(amount, change, change->after - change->before);
	}
	gp_print_cell(out, name, NAME_WIDTH);
	fprintf(out, " %9s %9s %9s", gp_figure_of(change->before).text,
		gp_figure_of(change->after).text, amount);
	if (fabs(change->low) + fabs(change->high) > 0) {
		format_amount(low, change, change->low);
		format_amount(high, change, change->high);
		fprintf(out, " %9s to %8s%s", low, high,
			gp_change_is_significant(change) ? "  *" : "");
	}
	fputc('\n', out);
}

static void print_plain_row(
	const char *name, double before, double after, FILE *out) {
	print_row(name, &(struct gp_change){before, after, NAN, NAN}, out);
}

static void print_frame_rows(
	const struct gp_comparison *comparison, FILE *out) {
	const struct gp_frame_times *before = &comparison->before.times;
	const struct gp_frame_times *after = &comparison->after.times;
	print_row("frame_ms, mean", &comparison->columns[0].change, out);
	print_plain_row("frame_ms, p50", before->p50, after->p50, out);
	print_plain_row("frame_ms, p99", before->p99, after->p99, out);
	print_plain_row(
		"fps, average", before->average_fps, after->average_fps, out);
	print_plain_row("fps, 1% low", before->low_1_percent_fps,
		after->low_1_percent_fps, out);
	print_plain_row("hitches", (double)comparison->before.hitch_count,
		(double)comparison->after.hitch_count, out);
}

static void print_counter_rows(
	const struct gp_comparison *comparison, FILE *out) {
	fputs(comparison->column_count > 1 ? "\nMeans of counters\n" : "", out);
	for (size_t i = 1; i < comparison->column_count; i++) {
		print_row(comparison->columns[i].column->name,
			&comparison->columns[i].change, out);
	}
}

static void print_verdict(const struct gp_comparison *comparison, FILE *out) {
	const struct gp_change *change = &comparison->columns[0].change;
	double growth = gp_comparison_growth(comparison);
	if (isnan(change->low)) {
		fputs("There are too few frames to tell a change from noise.\n",
			out);
	} else if (gp_change_is_significant(change)) {
		fprintf(out, "%s: the mean frame time %s by %.1f%%.\n",
			growth > 0 ? "Slower" : "Faster",
			growth > 0 ? "grew" : "fell", fabs(growth));
	} else {
		fprintf(out,
			"No clear change: %+.1f%% in mean frame time is within the noise.\n",
			growth);
	}
}

void gp_comparison_print(const struct gp_comparison *comparison, FILE *out) {
	print_side("Before", &comparison->before, out);
	print_side("After", &comparison->after, out);
	fprintf(out, "\n%*s %9s %9s %9s %21s\n", NAME_WIDTH, "", "before",
		"after", "change", "95% interval");
	print_frame_rows(comparison, out);
	print_counter_rows(comparison, out);
	fputs("\n* more than noise: the interval leaves out 0\n", out);
	print_verdict(comparison, out);
}
