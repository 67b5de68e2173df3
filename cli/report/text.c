#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/report/answer.h"
#include "cli/report/culprit_forms.h"
#include "cli/report/episodes.h"
#include "cli/report/passes.h"
#include "cli/report/report.h"

#define NAME_WIDTH 30
#define LABEL_WIDTH 12

/* Each list is given fewer rows until the whole fits the screen. */
#define SCREEN_LINES 40
#define MOST_ROWS 8
#define FEWEST_ROWS 1
#define HITCH_CULPRITS 3
#define SHORT_ROWS 3
/* An episode says more than a hitch does. */
#define MORE_EPISODES 2

static void print_title(const struct gp_report *report, FILE *out) {
	const char *program = gp_span_program(&report->span);
	gp_print_text(out, program ? program : report->span.capture->path);
	fprintf(out, ": %zu %s in %.1f s", report->span.count,
		gp_span_noun(&report->span), report->duration_s);
	if (gp_span_is_range(&report->span)) {
		fprintf(out, ", from %.1f s to %.1f s", report->from_s,
			report->until_s);
	}
	fputc('\n', out);
}

static void print_machine(const struct gp_capture *capture, FILE *out) {
	if (capture->gpu) {
		gp_print_text(out, capture->gpu);
		fputs(capture->driver ? ", " : "\n", out);
	}
	if (capture->driver) {
		gp_print_text(out, capture->driver);
		fputc('\n', out);
	}
}

static void print_surfaces(
	const struct gp_capture *capture, size_t most, FILE *out) {
	if (capture->surface_count < 2) {
		return;
	}
	for (size_t i = 0; i < capture->surface_count && i < most; i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		fprintf(out, "%-12ssurface %" PRIu64 ": %zu frames%s",
			i == 0 ? "In the log" : "", surface->id, surface->count,
			surface->label ? " of " : "");
		gp_print_text(out, surface->label ? surface->label : "");
		fputc('\n', out);
	}
}

static void print_answer(const struct gp_report *report, FILE *out) {
	char *text = NULL;
	for (size_t i = 0; i < report->answer_count; i++) {
		gp_append(&text, "%s%s", i > 0 ? " " : "", report->findings[i]);
	}
	fputc('\n', out);
	gp_print_paragraph(out, "", text);
	fputc('\n', out);
	free(text);
}

static void print_times(
	const char *label, const struct gp_frame_times *times, FILE *out) {
	fprintf(out, "%-*s%9.1f %8.1f %9.1f %9.2f %9.2f %9.2f\n",
		LABEL_WIDTH + 4, label, times->average_fps,
		times->low_1_percent_fps, times->low_0_1_percent_fps,
		times->p50, times->p99, times->ms.max);
}

static void print_budget(const struct gp_budget_sum *sum, FILE *out) {
	double all_ms = 0;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		all_ms += sum->ms[part];
	}
	if (sum->ms[GP_PART_UNKNOWN] == all_ms) {
		return;
	}
	char *text = gp_format("%.2f ms:", all_ms / (double)sum->frames);
	const char *separator = " ";
	struct gp_part_order order = gp_order_parts(sum->ms);
	for (size_t i = 0;
		i < GP_PART_COUNT && sum->ms[order.parts[i]] >= all_ms / 50;
		i++) {
		enum gp_part part = order.parts[i];
		gp_append(&text, "%s%.2f %s", separator,
			sum->ms[part] / (double)sum->frames,
			gp_part_words(part));
		separator = ", ";
	}
	gp_print_paragraph(out, "Mean frame  ", text);
	free(text);
}

static void print_figures(const struct gp_report *report, FILE *out) {
	fprintf(out, "%-*s%9s %8s %9s %9s %9s %9s\n", LABEL_WIDTH + 4,
		"Frame rate", "fps", "1% low", "0.1% low", "p50 ms", "p99 ms",
		"max ms");
	print_times("  all frames", &report->times, out);
	if (gp_report_has_loading(report)) {
		print_times("  not loading", &report->play_times, out);
	}
	char *limits = gp_account_describe_limits(&report->account);
	gp_print_paragraph(out, "Limited by  ", limits);
	free(limits);
	print_budget(&report->account.play, out);
}

/* Each cause has a line of its own. */
static void print_evidence(const char *start, const char *evidence, FILE *out) {
	char *causes = gp_format("%s", evidence);
	char *indent = gp_format("%*s", (int)strlen(start), "");
	for (char *cause = causes, *end; cause; cause = end) {
		end = strstr(cause, ", ");
		while (end && !isdigit((unsigned char)end[2])) {
			end = strstr(end + 1, ", ");
		}
		if (end) {
			*end = '\0';
			end += strlen(", ");
		}
		gp_print_paragraph(
			out, cause == causes ? start : indent, cause);
	}
	free(indent);
	free(causes);
}

static void print_hitches(
	const struct gp_report *report, size_t most, FILE *out) {
	size_t in_play = report->account.hitch_count;
	size_t loading = report->account.loading_hitch_count;
	size_t count = most == SIZE_MAX ? in_play + loading : in_play;
	if (count == 0) {
		return;
	}
	fputs("\nHitches: ", out);
	if (count > most) {
		fprintf(out, "the worst %zu of ", most);
	}
	fprintf(out, "%zu", in_play);
	if (loading > 0) {
		fprintf(out, ", %s %zu while loading",
			count > in_play ? "followed by" : "not counting",
			loading);
	}
	fprintf(out, "\n  %7s %8s %7s %6s  %-8s%s\n", "frame", "time_s", "ms",
		"usual", "cause", "evidence");
	for (size_t i = 0; i < count && i < most; i++) {
		const struct gp_hitch *hitch = report->longest_hitches[i];
		char *start =
			gp_format("  %7" PRIu64 " %8.2f %7.1f %6.1f  %-8s",
				hitch->frame, hitch->time_s, hitch->frame_ms,
				hitch->usual_ms, gp_cause_name(hitch->cause));
		print_evidence(start, hitch->evidence, out);
		free(start);
		gp_report_print_hitch_culprits(report, hitch,
			most >= SHORT_ROWS ? HITCH_CULPRITS : 1, out);
	}
}

static void print_marks(const struct gp_span *span, size_t most, FILE *out) {
	size_t count = 0;
	for (size_t i = 0; i < span->capture->mark_count; i++) {
		const struct gp_capture_mark *mark = &span->capture->marks[i];
		if (!gp_span_has_mark(span, mark) || ++count > most) {
			continue;
		}
		fputs(count == 1 ? "\nMarks\n    frame   time_s  label\n" : "",
			out);
		if (mark->frame > 0) {
			fprintf(out, "  %7" PRIu64, mark->frame);
		} else {
			fprintf(out, "  %7s", "-");
		}
		fprintf(out, " %8.2f  ", mark->time_s);
		gp_print_text(out, mark->label);
		fputc('\n', out);
	}
	if (count > most) {
		fprintf(out, "  and %zu more, which --all lists\n",
			count - most);
	}
}

static bool is_empty(const struct gp_range *range) {
	return range->count == 0;
}

static bool is_zero(const struct gp_range *range) {
	return range->min == 0 && range->max == 0;
}

static void print_names_where(const struct gp_report *report,
	bool (*holds)(const struct gp_range *), const char *title, FILE *out) {
	int column = 0;
	for (size_t i = 0; i < report->counter_count; i++) {
		if (holds(&report->counters[i].range)) {
			column = column ? column : fprintf(out, "  %s:", title);
			column = gp_print_word(out,
				report->counters[i].column->name, column, 4);
		}
	}
	fputs(column ? "\n" : "", out);
}

static void print_counter_row(const struct gp_capture_column *column,
	const double figures[3], FILE *out) {
	fputs("  ", out);
	gp_print_cell(out, column->name, NAME_WIDTH);
	fprintf(out, " %10s %10s %10s%s", gp_figure_of(figures[0]).text,
		gp_figure_of(figures[1]).text, gp_figure_of(figures[2]).text,
		*column->unit ? "  " : "");
	gp_print_text(out, column->unit);
	fputc('\n', out);
}

static void print_counters(const struct gp_report *report, FILE *out) {
	if (report->counter_count == 0) {
		return;
	}
	fprintf(out, "\n%-*s %10s %10s %10s\n", NAME_WIDTH + 2, "Counters",
		"mean", "min", "max");
	for (size_t i = 0; i < report->counter_count; i++) {
		const struct gp_range *range = &report->counters[i].range;
		if (!is_empty(range) && !is_zero(range)) {
			print_counter_row(report->counters[i].column,
				(double[]){range->mean, range->min, range->max},
				out);
		}
	}
	print_names_where(report, is_zero, "always 0", out);
	print_names_where(report, is_empty, "never measured", out);
}

static void print_movers(const struct gp_report *report, FILE *out) {
	if (report->mover_count == 0) {
		return;
	}
	fprintf(out, "\n%-*s %10s %10s %10s\n", NAME_WIDTH + 2,
		"Moving most with slow frames", "Pearson r", "slowest 5%",
		"the rest");
	for (size_t i = 0; i < report->mover_count; i++) {
		const struct gp_mover *mover = &report->movers[i];
		double r = round(mover->counter->correlation * 100) / 100;
		print_counter_row(mover->counter->column,
			(double[]){r, mover->slow_mean, mover->other_mean},
			out);
	}
}

static void print_notes(const struct gp_report *report, FILE *out) {
	for (size_t i = report->answer_count; i < report->finding_count; i++) {
		fputs(i == report->answer_count ? "\n" : "", out);
		gp_print_paragraph(out, "- ", report->findings[i]);
	}
}

/* The render thread's times are in the budget already. */
static bool is_in_budget(const char *name) {
	bool in_budget = false;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		in_budget |= strcmp(name, gp_fact_column(fact)) == 0 &&
			fact != GP_FACT_GPU_MS && fact != GP_FACT_GPU_BUSY_MS &&
			fact != GP_FACT_DRAW_CALLS &&
			fact != GP_FACT_VERTICES &&
			fact != GP_FACT_UPLOAD_BYTES;
	}
	return in_budget;
}

/* Two to a line, in the lines that the rest of the report has left. */
static void print_means(
	const struct gp_report *report, size_t lines, FILE *out) {
	size_t shown = 0;
	const struct gp_capture *capture = report->span.capture;
	for (size_t i = GP_FIRST_COUNTER;
		i < capture->column_count && shown < 2 * lines; i++) {
		const struct gp_capture_column *column = &capture->columns[i];
		struct gp_range range = is_in_budget(column->name)
			? (struct gp_range){0}
			: gp_span_range(&report->span, column);
		if (is_empty(&range) || is_zero(&range)) {
			continue;
		}
		if (shown == 0) {
			fputs("\nMeans of counters; --all has every one, with its unit and range",
				out);
		}
		fputs(shown++ % 2 == 0 ? "\n  " : "    ", out);
		gp_print_cell(out, column->name, NAME_WIDTH - 4);
		fprintf(out, " %10s", gp_figure_of(range.mean).text);
	}
	fputs(shown > 0 ? "\n" : "", out);
}

/*
 * Each list begins with a blank line, and has at most `most` entries. On a full
 * screen, those go that the answer covers or that do not bear on the limit.
 */
static void print_lists(
	const struct gp_report *report, size_t most, FILE *out) {
	gp_print_episodes(&report->account.episodes,
		most < MOST_ROWS ? most + MORE_EPISODES : most, out);
	if (most >= SHORT_ROWS) {
		print_hitches(report, most, out);
		gp_report_print_culprits(report, most, out);
	} else if (report->culprits &&
		report->culprits->group_count >= SHORT_ROWS &&
		report->account.hitch_count >= SHORT_ROWS) {
		/* In the room of one hitch, several culprits can be named. */
		gp_report_print_culprits(report, most * SHORT_ROWS, out);
	} else {
		print_hitches(report, most, out);
	}
	if (most >= SHORT_ROWS ||
		gp_account_limit_percent(&report->account, GP_LIMIT_GPU) >=
			GP_NAMED_LIMIT_PERCENT) {
		gp_report_print_passes(
			report, most > SHORT_ROWS ? most : SHORT_ROWS, out);
	}
	gp_report_print_profile(report, most, out);
	print_marks(&report->span, most, out);
}

static void print_body(const struct gp_report *report, size_t most, FILE *out) {
	print_title(report, out);
	print_machine(report->span.capture, out);
	print_answer(report, out);
	print_surfaces(report->span.capture, most, out);
	print_figures(report, out);
	print_lists(report, most, out);
	print_notes(report, out);
}

static size_t count_lines(const struct gp_report *report, size_t most) {
	char *text = NULL;
	size_t length = 0, lines = 0;
	FILE *page = open_memstream(&text, &length);
	if (page) {
		print_body(report, most, page);
		fclose(page);
	}
	for (size_t i = 0; i < length; i++) {
		lines += text[i] == '\n';
	}
	free(text);
	return lines;
}

void gp_report_print(const struct gp_report *report, FILE *out) {
	size_t most = MOST_ROWS, lines = count_lines(report, most);
	while (lines > SCREEN_LINES && most > FEWEST_ROWS) {
		most--;
		lines = count_lines(report, most);
	}
	print_body(report, most, out);
	if (lines + 2 < SCREEN_LINES) {
		print_means(report, SCREEN_LINES - 2 - lines, out);
	}
}

void gp_report_print_all(const struct gp_report *report, FILE *out) {
	print_body(report, SIZE_MAX, out);
	print_counters(report, out);
	print_movers(report, out);
}

void gp_report_print_short(const struct gp_report *report, FILE *out) {
	print_title(report, out);
	print_answer(report, out);
	print_figures(report, out);
	gp_print_episodes(
		&report->account.episodes, SHORT_ROWS + MORE_EPISODES, out);
	print_hitches(report, SHORT_ROWS, out);
	print_notes(report, out);
}
