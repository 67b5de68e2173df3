#include <stdlib.h>

#include "cli/common/figure.h"
#include "cli/common/json.h"
#include "cli/common/markdown.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/report/passes.h"

#define TITLE_WIDTH 50
#define MARKDOWN_LINES 6

/* The page has this many colours, and one for the rest. */
#define CHARTED_LINES 7
#define CHART_POINTS_MAX 2000

/* A pass in fewer of the frames than this is said to come and go. */
#define ALWAYS 0.95

void gp_report_read_passes(struct gp_report *report) {
	report->passes = gp_passes_read(&report->span);
	if (report->passes) {
		report->breakdown = gp_breakdown_of(report->passes);
	}
}

static bool is_timed(const struct gp_passes *passes) {
	return passes->cost_column == GP_PASS_GPU_MS;
}

static const char *cost_unit(const struct gp_passes *passes) {
	return passes->cost_column == GP_PASS_DRAW_CALLS
		? "draws"
		: passes->columns[passes->cost_column].unit;
}

/* Free it. */
static char *heading_of(const struct gp_report *report) {
	const struct gp_passes *passes = report->passes;
	size_t frames = report->breakdown.frames;
	return gp_format("%.24s by pass (median of %zu frame%s)",
		is_timed(passes) ? "GPU time"
				 : passes->columns[passes->cost_column].name,
		frames, frames == 1 ? "" : "s");
}

/* A line as people read it. */
struct row {
	char *title;
	char presence[16]; /* empty if it is in nearly every frame */
	struct gp_figure cost, share, draw_calls;
};

static struct row row_of(
	const struct gp_passes *passes, const struct gp_breakdown_line *line) {
	struct row row = {
		.title = line->title,
		.cost = gp_figure_of(line->cost),
		.share = {"-"},
		.draw_calls = gp_figure_of(round(line->draw_calls)),
	};
	if (is_timed(passes) && line->cost < 1e3) {
		snprintf(row.cost.text, sizeof(row.cost.text), "%.*f",
			line->cost < 0.995 ? 2 : 1, line->cost);
	}
	if (isfinite(line->percent)) {
		snprintf(row.share.text, sizeof(row.share.text), "%.0f%%",
			line->percent);
	}
	if (line->presence < ALWAYS) {
		snprintf(row.presence, sizeof(row.presence), "%.0f%%",
			100 * line->presence);
	}
	return row;
}

/* The sum of the lines from this rank on, in the mean frame. Free its title. */
static struct gp_breakdown_line sum_of_rest(
	const struct gp_breakdown *breakdown, size_t rank) {
	struct gp_breakdown_line rest = {.presence = 1};
	for (size_t i = 0; i < breakdown->count; i++) {
		const struct gp_breakdown_line *line = &breakdown->lines[i];
		if (line->rank >= rank) {
			rest.pass_count += line->pass_count;
			rest.cost += fmax(line->cost * line->presence, 0);
			rest.draw_calls += line->draw_calls * line->presence;
			rest.percent += fmax(line->percent, 0);
		}
	}
	rest.title = gp_format("%zu other passes", rest.pass_count);
	return rest;
}

static size_t count_shown(const struct gp_breakdown *breakdown, size_t most) {
	return breakdown->count <= most ? most : most - 1;
}

/* At most `most` rows: the dearest in the frame's order, and then the rest. */
static void print_rows(const struct gp_report *report, size_t most,
	void (*print)(const struct row *row, FILE *out), FILE *out) {
	const struct gp_breakdown *breakdown = &report->breakdown;
	size_t shown = count_shown(breakdown, most);
	for (size_t i = 0; i < breakdown->count; i++) {
		if (breakdown->lines[i].rank < shown) {
			struct row row =
				row_of(report->passes, &breakdown->lines[i]);
			print(&row, out);
		}
	}
	if (shown < most) {
		struct gp_breakdown_line rest = sum_of_rest(breakdown, shown);
		struct row row = row_of(report->passes, &rest);
		print(&row, out);
		free(rest.title);
	}
}

static void print_terminal_row(const struct row *row, FILE *out) {
	fputs("  ", out);
	gp_print_cell(out, row->title, TITLE_WIDTH);
	fprintf(out, " %7s %5s %6s%*s\n", row->cost.text, row->share.text,
		row->draw_calls.text, *row->presence ? 7 : 0, row->presence);
}

static bool some_come_and_go(
	const struct gp_breakdown *breakdown, size_t most) {
	for (size_t i = 0; i < breakdown->count; i++) {
		const struct gp_breakdown_line *line = &breakdown->lines[i];
		if (line->rank < count_shown(breakdown, most) &&
			line->presence < ALWAYS) {
			return true;
		}
	}
	return false;
}

void gp_report_print_passes(
	const struct gp_report *report, size_t most, FILE *out) {
	if (report->breakdown.count == 0) {
		return;
	}
	char *heading = heading_of(report);
	fputc('\n', out);
	gp_print_cell(out, heading, TITLE_WIDTH + 2);
	fprintf(out, " %7s %5s %6s%s\n", cost_unit(report->passes), "share",
		"draws",
		some_come_and_go(&report->breakdown, most) ? " frames" : "");
	print_rows(report, most, print_terminal_row, out);
	free(heading);
}

static void print_markdown_row(const struct row *row, FILE *out) {
	fputs("| ", out);
	gp_markdown_text(out, row->title);
	if (*row->presence) {
		fprintf(out, ", in %s of frames", row->presence);
	}
	fprintf(out, " | %s | %s | %s |\n", row->cost.text, row->share.text,
		row->draw_calls.text);
}

void gp_report_print_passes_markdown(
	const struct gp_report *report, FILE *out) {
	if (report->breakdown.count == 0) {
		return;
	}
	char *heading = heading_of(report);
	fputs("\n| ", out);
	gp_markdown_text(out, heading);
	fprintf(out, " | %s | Share | Draws |\n|---|--:|--:|--:|\n",
		cost_unit(report->passes));
	print_rows(report, MARKDOWN_LINES, print_markdown_row, out);
	free(heading);
}

char *gp_report_dearest_pass(const struct gp_report *report) {
	const struct gp_breakdown *breakdown = &report->breakdown;
	for (size_t i = 0; i < breakdown->count && breakdown->count > 1; i++) {
		const struct gp_breakdown_line *line = &breakdown->lines[i];
		if (line->rank == 0 && line->percent > 0 &&
			report->passes->cost_column != GP_PASS_DRAW_CALLS) {
			return gp_format(
				"The largest share of the GPU's %s, %.0f%%, goes to %s.",
				is_timed(report->passes) ? "time" : "cycles",
				line->percent, line->title);
		}
	}
	return NULL;
}

static void fill_pass(struct json_object *entry, const struct gp_passes *passes,
	const struct gp_pass_summary *item) {
	const struct gp_pass_shape *shape = &item->pass.shape;
	char *name = gp_pass_full_name(item);
	gp_json_set_text(entry, "name", name);
	free(name);
	gp_json_set_text(entry, "pass", item->name);
	gp_json_set_text(
		entry, "label", *item->pass.label ? item->pass.label : NULL);
	gp_json_set_text(entry, "kind", gp_pass_kind_name(shape->kind));
	gp_json_set_real(
		entry, "width", shape->width > 0 ? (double)shape->width : NAN);
	gp_json_set_real(entry, "height",
		shape->height > 0 ? (double)shape->height : NAN);
	gp_json_set_count(entry, "frames", item->frames);
	gp_json_set_real(entry, "gpu_ms", item->medians[GP_PASS_GPU_MS]);
	gp_json_set_real(
		entry, "draw_calls", item->medians[GP_PASS_DRAW_CALLS]);
	gp_json_set_real(entry, "overdraw", gp_pass_overdraw(passes, item));
	struct json_object *counters = gp_json_add_object(entry, "counters");
	for (size_t i = GP_PASS_FIRST_COUNTER; i < passes->column_count; i++) {
		char *key = gp_text_to_utf8(passes->columns[i].name);
		gp_json_set_real(counters, key, item->medians[i]);
		free(key);
	}
}

void gp_report_add_passes_json(
	struct json_object *root, const struct gp_report *report) {
	const struct gp_passes *passes = report->passes;
	gp_json_set_count(
		root, "pass_frames", passes ? passes->frame_count : 0);
	struct json_object *list = gp_json_add_array(root, "passes");
	for (size_t i = 0; passes && i < passes->count; i++) {
		fill_pass(
			gp_json_append_object(list), passes, &passes->items[i]);
	}
}

static size_t colour_of(const struct gp_breakdown *breakdown, size_t line) {
	bool has_own =
		line != SIZE_MAX && breakdown->lines[line].rank < CHARTED_LINES;
	return has_own ? breakdown->lines[line].rank : CHARTED_LINES;
}

/* A frame's time, and what it spent in each colour. */
struct point {
	double time_s, total;
	double costs[CHARTED_LINES + 1];
};

static struct point point_of(
	const struct gp_report *report, struct gp_pass_rows rows) {
	const struct gp_passes *passes = report->passes;
	struct point point = {
		.time_s = gp_span_time_s(&report->span)[rows.span_row]};
	for (size_t row = rows.first; row < rows.end; row++) {
		size_t line =
			report->breakdown
				.line_of_item[gp_passes_item_at(passes, row)];
		double cost = fmax(
			gp_passes_value_at(passes, passes->cost_column, row),
			0);
		point.costs[colour_of(&report->breakdown, line)] += cost;
		point.total += cost;
	}
	return point;
}

static void add_point(struct json_object *points, const struct point *point) {
	struct json_object *numbers = json_object_new_array();
	json_object_array_add(numbers, gp_json_real(point->time_s));
	for (size_t i = 0; i <= CHARTED_LINES; i++) {
		json_object_array_add(numbers,
			gp_json_real(round(point->costs[i] * 1e3) / 1e3));
	}
	json_object_array_add(points, numbers);
}

/* The dearest of every few frames, as the frame-time chart has the slowest. */
static void add_points(
	struct json_object *points, const struct gp_report *report) {
	size_t stride = (report->breakdown.frames - 1) / CHART_POINTS_MAX + 1,
	       seen = 0;
	struct point dearest = {0};
	for (struct gp_pass_rows rows = {0};
		gp_passes_next_frame(report->passes, &rows);) {
		struct point point = point_of(report, rows);
		dearest = point.total > dearest.total ? point : dearest;
		seen += point.total > 0;
		if (seen == stride) {
			add_point(points, &dearest);
			dearest.total = 0;
			seen = 0;
		}
	}
	if (seen > 0) {
		add_point(points, &dearest);
	}
}

void gp_report_add_pass_chart(
	struct json_object *root, const struct gp_report *report) {
	const struct gp_breakdown *breakdown = &report->breakdown;
	if (breakdown->count == 0) {
		return;
	}
	struct json_object *chart = gp_json_add_object(root, "pass_chart");
	char *heading = heading_of(report);
	gp_json_set_text(chart, "heading", heading);
	free(heading);
	gp_json_set_text(chart, "unit", cost_unit(report->passes));
	gp_json_set_text(chart, "column",
		report->passes->columns[report->passes->cost_column].name);
	struct json_object *lines = gp_json_add_array(chart, "lines");
	for (size_t i = 0; i < breakdown->count; i++) {
		const struct gp_breakdown_line *line = &breakdown->lines[i];
		struct json_object *entry = gp_json_append_object(lines);
		gp_json_set_text(entry, "title", line->title);
		gp_json_set_real(entry, "cost", line->cost);
		gp_json_set_real(entry, "percent", line->percent);
		gp_json_set_real(entry, "draw_calls", line->draw_calls);
		gp_json_set_real(entry, "presence", line->presence);
		gp_json_set_count(entry, "colour", colour_of(breakdown, i));
		gp_json_add_array(entry, "passes");
	}
	for (size_t i = 0; i < report->passes->count; i++) {
		if (breakdown->line_of_item[i] != SIZE_MAX) {
			struct json_object *entry = json_object_array_get_idx(
				lines, breakdown->line_of_item[i]);
			json_object_array_add(
				json_object_object_get(entry, "passes"),
				json_object_new_uint64(i));
		}
	}
	add_points(gp_json_add_array(chart, "points"), report);
}
