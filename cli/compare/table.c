#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/compare/comparison.h"

/* In percent, or as it is where the figure before was 0. */
static void format_amount(
	char text[16], const struct gp_change *change, double amount) {
	double percent = gp_change_percent(change, amount);
	if (fabs(percent) < 1e4) {
		snprintf(text, 16, "%+.1f%%", percent);
	} else if (isfinite(percent)) {
		snprintf(text, 16, "%+.7g%%", round(percent));
	} else if (isfinite(amount)) {
		snprintf(text, 16, "%s%.14s", amount < 0 ? "" : "+",
			gp_figure_of(amount).text);
	} else {
		snprintf(text, 16, "-");
	}
}

struct gp_table_row gp_table_row_of(
	const char *title, const struct gp_change *change) {
	struct gp_table_row row = {
		.title = title,
		.change = "none",
		.significant = change->significant,
	};
	snprintf(row.before, sizeof(row.before), "%s",
		gp_figure_of(change->before).text);
	snprintf(row.after, sizeof(row.after), "%s",
		gp_figure_of(change->after).text);
	if (change->after != change->before) {
		format_amount(
			row.change, change, change->after - change->before);
	}
	if (fabs(change->low) + fabs(change->high) > 0) {
		format_amount(row.low, change, change->low);
		format_amount(row.high, change, change->high);
	}
	return row;
}

static struct gp_table_row plain_row(
	const char *title, double before, double after) {
	return gp_table_row_of(
		title, &(struct gp_change){.before = before, .after = after});
}

size_t gp_comparison_frame_rows(const struct gp_comparison *comparison,
	struct gp_table_row rows[GP_FRAME_ROWS_MAX]) {
	static const char *const titles[GP_JUDGED_COUNT] = {
		[GP_JUDGED_P50] = "frame_ms, p50",
		[GP_JUDGED_MEAN] = "frame_ms, mean",
		[GP_JUDGED_P99] = "frame_ms, p99",
		[GP_JUDGED_HITCHES] = "hitches",
	};
	size_t count = 0;
	for (enum gp_judged figure = 0; figure < GP_JUDGED_COUNT; figure++) {
		rows[count++] = gp_table_row_of(
			titles[figure], &comparison->judged[figure].change);
	}
	struct gp_side_totals before = gp_side_totals_of(&comparison->before);
	struct gp_side_totals after = gp_side_totals_of(&comparison->after);
	if (before.loading_frames + after.loading_frames > 0) {
		rows[count++] = plain_row("loading frames",
			(double)before.loading_frames /
				(double)comparison->before.run_count,
			(double)after.loading_frames /
				(double)comparison->after.run_count);
		rows[count++] = plain_row("frame_ms, mean of all",
			before.times.ms.mean, after.times.ms.mean);
	}
	rows[count++] = plain_row("fps, average", before.times.average_fps,
		after.times.average_fps);
	rows[count++] = plain_row("fps, 1% low", before.times.low_1_percent_fps,
		after.times.low_1_percent_fps);
	return count;
}

char *gp_side_describe(const struct gp_side *side) {
	struct gp_side_totals totals = gp_side_totals_of(side);
	char *text = gp_format("%s", basename(side->runs[0].path));
	if (side->run_count > 1) {
		gp_append(&text, " and %zu more", side->run_count - 1);
	}
	gp_append(&text, ", %zu %s in %.1f s", totals.frames,
		side->runs[0].sampled ? "samples" : "frames",
		totals.duration_s);
	return text;
}

char *gp_comparison_note(const struct gp_comparison *comparison) {
	size_t runs =
		comparison->before.run_count + comparison->after.run_count;
	char *text = gp_format(
		"A star marks a change that is more than the noise %s.",
		gp_runs_show_noise(runs)
			? "between runs"
			: "within the runs; several runs a side tell more");
	size_t loading = gp_side_totals_of(&comparison->before).loading_frames +
		gp_side_totals_of(&comparison->after).loading_frames;
	if (loading > 0) {
		gp_append(&text,
			" Loading frames count only in the mean of all and in the fps.");
	}
	return text;
}
