#include <stdlib.h>
#include <string.h>

#include "cli/common/json.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/report/culprit_forms.h"
#include "cli/report/passes.h"
#include "cli/report/report.h"

/* What a browser draws smoothly, and what keeps the file to a few MB. */
#define POINTS_MAX 20000
#define CELLS_MAX 1000000
#define PAUSES_MAX 1000
#define HITCHES_LISTED 500
#define HITCH_NEIGHBOURS 3
#define HISTOGRAM_BINS 48

/* The files in page/, and dygraphs, which the build turns into strings. */
static const char page_start[] =
#include "cli/report/page-start.h"
	;
static const char page_end[] =
#include "cli/report/page-end.h"
	;

static size_t listed_hitches(const struct gp_report *report) {
	size_t count = report->verdicts.hitch_count;
	return count < HITCHES_LISTED ? count : HITCHES_LISTED;
}

/* The slowest of every `stride` frames, and those around a listed hitch. */
static bool *choose_rows(const struct gp_report *report, size_t stride) {
	size_t count = report->span.count;
	const double *frame_ms = gp_span_frame_ms(&report->span);
	bool *chosen = gp_alloc(count, sizeof(*chosen));
	for (size_t first = 0; first < count; first += stride) {
		size_t slowest = first;
		for (size_t row = first; row < first + stride && row < count;
			row++) {
			if (frame_ms[row] > frame_ms[slowest] ||
				isnan(frame_ms[slowest])) {
				slowest = row;
			}
		}
		chosen[slowest] = true;
	}
	for (size_t i = 0; i < listed_hitches(report); i++) {
		size_t hitch = (size_t)report->longest_hitches[i]->index;
		size_t row =
			hitch > HITCH_NEIGHBOURS ? hitch - HITCH_NEIGHBOURS : 0;
		for (; row <= hitch + HITCH_NEIGHBOURS && row < count; row++) {
			chosen[row] = true;
		}
	}
	return chosen;
}

/* Whether enough time to show went unlogged just before this row. */
static bool follows_pause(const struct gp_span *span, size_t row) {
	const double *time_s = gp_span_time_s(span);
	double least_s = fabs(time_s[span->count - 1] - time_s[0]) / PAUSES_MAX;
	return row > 0 && time_s[row] - time_s[row - 1] > least_s &&
		gp_span_at(span, GP_COLUMN_FRAME, row) !=
		gp_span_at(span, GP_COLUMN_FRAME, row - 1) + 1;
}

static void write_point(double value, size_t index, FILE *out) {
	fputs(index > 0 ? "," : "", out);
	if (isfinite(value)) {
		fprintf(out, "%.12g", value);
	} else {
		fputs("null", out);
	}
}

/* A pause is a point with only a time, where the page breaks its lines. */
static void write_series(const struct gp_span *span, size_t column,
	const bool *chosen, FILE *out) {
	double *values = gp_column_copy(
		&span->capture->columns[column], span->first, span->count);
	/* A sensor's rare readings would mostly fall in skipped rows. */
	double latest = NAN;
	size_t points = 0;
	fputc('[', out);
	for (size_t row = 0; row < span->count; row++) {
		if (follows_pause(span, row)) {
			double middle = (values[row - 1] + values[row]) / 2;
			write_point(column == GP_COLUMN_TIME_S ? middle : NAN,
				points++, out);
			latest = NAN;
		}
		latest = isnan(values[row]) ? latest : values[row];
		if (chosen[row]) {
			write_point(latest, points++, out);
			latest = NAN;
		}
	}
	fputc(']', out);
	free(values);
}

/* One array for each part, with the same points as the columns have. */
static void write_budget(
	const struct gp_span *span, const bool *chosen, FILE *out) {
	size_t count = 0;
	for (size_t row = 0; row < span->count; row++) {
		count += (size_t)follows_pause(span, row) + chosen[row];
	}
	struct gp_budget *points = gp_alloc(count, sizeof(*points));
	struct gp_judge *judge = gp_judge_create(span);
	for (size_t row = 0, point = 0; row < span->count; row++) {
		const struct gp_budget *budget = gp_judge_next(judge);
		point += follows_pause(span, row);
		if (chosen[row]) {
			points[point++] = *budget;
		}
	}
	free(gp_judge_end(judge).hitches);
	fputs("<script id=\"budget\" type=\"application/json\">{", out);
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		fprintf(out, "%s\"%s\":[", part > 0 ? ",\n" : "",
			gp_part_name(part));
		for (size_t i = 0; i < count; i++) {
			write_point(
				round(points[i].ms[part] * 1e3) / 1e3, i, out);
		}
		fputc(']', out);
	}
	fputs("}</script>\n", out);
	free(points);
}

/* One array for each of the capture's columns, in their order. */
static void write_all_series(
	const struct gp_report *report, size_t stride, FILE *out) {
	const struct gp_span *span = &report->span;
	bool *chosen = choose_rows(report, stride);
	fputs("<script id=\"series\" type=\"application/json\">[", out);
	for (size_t i = 0; i < span->capture->column_count; i++) {
		fputs(i > 0 ? ",\n" : "", out);
		write_series(span, i, chosen, out);
	}
	fputs("]</script>\n", out);
	write_budget(span, chosen, out);
	free(chosen);
}

/* Bins of equal ratio, so that the usual frames and the hitches both show. */
static void add_histogram(
	struct json_object *root, const struct gp_report *report) {
	const double *frame_ms = gp_span_frame_ms(&report->span);
	double low = fmax(report->times.ms.min, 0.001) / 1.05;
	double high = fmax(report->times.ms.max, 0.001) * 1.05;
	size_t counts[HISTOGRAM_BINS] = {0};
	for (size_t row = 0; row < report->span.count; row++) {
		if (!isnan(frame_ms[row])) {
			double share = log(fmax(frame_ms[row], low) / low) /
				log(high / low);
			counts[(size_t)(share * HISTOGRAM_BINS)]++;
		}
	}
	struct json_object *histogram = gp_json_add_object(root, "histogram");
	gp_json_set_real(histogram, "low", low);
	gp_json_set_real(histogram, "high", high);
	struct json_object *bins = gp_json_add_array(histogram, "counts");
	for (size_t i = 0; i < HISTOGRAM_BINS; i++) {
		json_object_array_add(bins, json_object_new_uint64(counts[i]));
	}
}

static void write_report(struct gp_report *report, size_t stride, FILE *out) {
	struct json_object *root = gp_report_to_json(report);
	struct json_object *hitches = gp_json_add_array(root, "hitches");
	for (size_t i = 0; i < listed_hitches(report); i++) {
		json_object_array_add(hitches,
			gp_report_hitch_to_json(
				report, report->longest_hitches[i]));
	}
	gp_report_add_call_trees(hitches, report);
	gp_json_set_count(root, "hitch_count", report->verdicts.hitch_count);
	/* The page is made to be shared, and a folder may name its owner. */
	gp_json_set_text(root, "log", basename(report->span.capture->path));
	gp_json_set_flag(root, "is_range", gp_span_is_range(&report->span));
	gp_json_set_count(root, "answer_count", report->answer_count);
	gp_json_set_count(root, "timed_frames", report->account.frames);
	gp_json_set_count(root, "stride", stride);
	add_histogram(root, report);
	gp_report_add_pass_chart(root, report);

	fputs("<script id=\"report\" type=\"application/json\">", out);
	gp_print_json_text(out, json_object_to_json_string(root));
	fputs("</script>\n", out);
	json_object_put(root);
}

void gp_report_write_html(struct gp_report *report, FILE *out) {
	size_t points = CELLS_MAX / report->span.capture->column_count;
	points = points < POINTS_MAX ? points : POINTS_MAX;
	size_t stride = (report->span.count + points - 1) / points;
	fputs(page_start, out);
	write_report(report, stride, out);
	write_all_series(report, stride, out);
	fputs(page_end, out);
}
