#include <stdlib.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/compare/comparison.h"

/* The report's head and style. The page needs no script. */
static const char page_start[] =
#include "cli/report/page-plain.h"
	;

/* The chart's own coordinates run from 0 to this, both ways. */
#define CHART_SIZE 1000
#define AXIS_STEPS 4

struct scale {
	double last_s, least_ms, most_ms;
};

static void write_text(FILE *out, const char *text) {
	char *escaped = gp_alloc(strlen(text) + 1, strlen("&amp;"));
	char *end = escaped;
	for (const char *next = text; *next != '\0'; next++) {
		if (*next == '<' || *next == '&') {
			end = stpcpy(end, *next == '<' ? "&lt;" : "&amp;");
		} else {
			*end++ = *next;
		}
	}
	gp_print_text(out, escaped);
	free(escaped);
}

static void write_element(FILE *out, const char *tag, const char *text) {
	fprintf(out, "<%s>", tag);
	write_text(out, text);
	fprintf(out, "</%s>\n", tag);
}

static void widen(struct scale *scale, const struct gp_side *side) {
	for (size_t i = 0; i < side->run_count; i++) {
		const struct gp_run *run = &side->runs[i];
		for (size_t point = 0; point < run->outline_count; point++) {
			double ms = run->outline[point].frame_ms;
			scale->last_s =
				fmax(scale->last_s, run->outline[point].time_s);
			scale->least_ms = fmin(scale->least_ms, ms / 1.2);
			scale->most_ms = fmax(scale->most_ms, ms * 1.2);
		}
	}
}

/* Each frame is a step as wide as it lasted. */
static void write_lines(const struct gp_side *side, const char *name,
	const struct scale *scale, FILE *out) {
	for (size_t i = 0; i < side->run_count; i++) {
		const struct gp_run *run = &side->runs[i];
		fprintf(out, "<path class=\"%s\" d=\"", name);
		for (size_t point = 0; point < run->outline_count; point++) {
			double down = log(scale->most_ms /
					      run->outline[point].frame_ms) /
				log(scale->most_ms / scale->least_ms);
			fprintf(out, "%s%.1fH%.1f", point == 0 ? "M0 " : "V",
				CHART_SIZE * down,
				CHART_SIZE * run->outline[point].time_s /
					scale->last_s);
		}
		fputs("\"/>\n", out);
	}
}

static void write_key(const struct gp_side *side, const char *title,
	const char *name, FILE *out) {
	char *text = gp_side_describe(side);
	fprintf(out,
		"<span class=\"key line\" style=\"--colour: var(--%s)\">%s: ",
		name, title);
	write_text(out, text);
	fputs("</span>\n", out);
	free(text);
}

static void write_chart(const struct gp_comparison *comparison, FILE *out) {
	struct scale scale = {.last_s = 1e-3, .least_ms = INFINITY};
	widen(&scale, &comparison->before);
	widen(&scale, &comparison->after);
	fputs("<section><h2>Frame time <span class=\"quiet\">ms, logarithmic</span></h2>\n"
	      "<div id=\"sides\" class=\"legend\">\n",
		out);
	write_key(&comparison->before, "Before", "before", out);
	write_key(&comparison->after, "After", "after", out);
	fputs("</div>\n<div id=\"overlay\"><div class=\"quiet side\">", out);
	for (int step = 0; step <= AXIS_STEPS; step++) {
		fprintf(out, "<span>%s</span>",
			gp_figure_of(scale.most_ms *
				pow(scale.least_ms / scale.most_ms,
					(double)step / AXIS_STEPS))
				.text);
	}
	fprintf(out,
		"</div>\n<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" "
		"aria-label=\"Frame times before and after\">\n",
		CHART_SIZE, CHART_SIZE);
	write_lines(&comparison->before, "before", &scale, out);
	write_lines(&comparison->after, "after", &scale, out);
	fputs("</svg>\n<div class=\"quiet foot\">", out);
	for (int step = 0; step <= AXIS_STEPS; step++) {
		fprintf(out, "<span>%.*f s</span>", scale.last_s < 20 ? 1 : 0,
			scale.last_s * step / AXIS_STEPS);
	}
	fprintf(out,
		"</div></div>\n<p class=\"quiet\">A run of over %d frames shows the slowest of every few.</p></section>\n",
		GP_OUTLINE_POINTS);
}

static void write_row(struct gp_table_row row, FILE *out) {
	fputs("<tr>", out);
	write_element(out, "td", row.title);
	fprintf(out,
		"<td class=\"number\">%s<td class=\"number\">%s<td class=\"number\">%s%s<td class=\"number quiet spare\">%s%s%s\n",
		row.before, row.after, row.significant ? "* " : "", row.change,
		row.low, row.low[0] != '\0' ? " to " : "", row.high);
}

static const char table_end[] = "</table></div></section>\n";

static void start_table(const char *title, FILE *out) {
	fprintf(out,
		"<section><h2>%s</h2><div class=\"scroll\"><table><thead><tr><th><th class=\"number\">Before"
		"<th class=\"number\">After<th class=\"number\">Change<th class=\"number spare\">Interval</thead>\n",
		title);
}

static void write_tables(const struct gp_comparison *comparison, FILE *out) {
	struct gp_table_row rows[GP_FRAME_ROWS_MAX];
	size_t count = gp_comparison_frame_rows(comparison, rows);
	start_table("Frames", out);
	for (size_t i = 0; i < count; i++) {
		write_row(rows[i], out);
	}
	fputs(table_end, out);
	if (comparison->counter_count == 0) {
		return;
	}
	start_table("Means of counters", out);
	for (size_t i = 0; i < comparison->counter_count; i++) {
		const struct gp_compared *counter = &comparison->counters[i];
		write_row(
			gp_table_row_of(counter->name, &counter->change), out);
	}
	fputs(table_end, out);
}

static void write_passes(const struct gp_compared_passes *passes, FILE *out) {
	if (passes->count == 0) {
		return;
	}
	char *title = gp_format("Passes, in %s a frame", passes->unit);
	start_table(title, out);
	free(title);
	for (size_t i = 0; i < passes->count; i++) {
		const struct gp_compared_pass *pass = &passes->items[i];
		write_row(gp_table_row_of(pass->title, &pass->change), out);
	}
	fputs(table_end, out);
}

static void write_verdict(const struct gp_comparison *comparison, FILE *out) {
	fputs("<section id=\"verdict\">", out);
	write_element(out, "h2", comparison->summary);
	fputs("<ul id=\"findings\">\n", out);
	if (comparison->outcome && !comparison->summary_has_outcome) {
		write_element(out, "li", comparison->outcome);
	}
	for (size_t i = 0; i < comparison->why.count; i++) {
		write_element(out, "li", comparison->why.items[i]);
	}
	for (size_t i = 0; i < comparison->warnings.count; i++) {
		char *text = gp_format(
			"Warning: %s.", comparison->warnings.items[i]);
		write_element(out, "li", text);
		free(text);
	}
	fputs("</ul></section>\n", out);
}

void gp_comparison_write_html(
	const struct gp_comparison *comparison, FILE *out) {
	const char *program =
		comparison->after.runs[0].conditions[GP_CONDITION_PROGRAM];
	fputs(page_start, out);
	fputs("<main><header><p class=\"brand\">gpuprof comparison</p>", out);
	write_element(out, "h1", program ? program : "Before and after");
	fputs("</header>\n", out);
	write_verdict(comparison, out);
	write_chart(comparison, out);
	write_tables(comparison, out);
	write_passes(&comparison->passes, out);
	char *note = gp_comparison_note(comparison);
	fprintf(out, "<footer class=\"quiet\">%s</footer></main>\n", note);
	free(note);
}
