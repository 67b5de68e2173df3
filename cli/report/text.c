#include <inttypes.h>

#include "cli/common/figure.h"
#include "cli/common/terminal.h"
#include "cli/report/culprit_forms.h"
#include "cli/report/passes.h"
#include "cli/report/report.h"

#define NAME_WIDTH 30
#define HITCHES_SHOWN 8
#define SHORT_HITCHES_SHOWN 3
#define MARKS_SHOWN 8
#define SURFACES_SHOWN 8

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

static void print_surfaces(const struct gp_capture *capture, FILE *out) {
	if (capture->surface_count < 2) {
		return;
	}
	for (size_t i = 0; i < capture->surface_count && i < SURFACES_SHOWN;
		i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		fprintf(out, "%-12ssurface %" PRIu64 ": %zu frames%s",
			i == 0 ? "In the log" : "", surface->id, surface->count,
			surface->label ? " of " : "");
		gp_print_text(out, surface->label ? surface->label : "");
		fputc('\n', out);
	}
}

static void print_figures(const struct gp_report *report, FILE *out) {
	const struct gp_frame_times *times = &report->times;
	fprintf(out,
		"Frame rate  %.1f fps average   1%% low %.1f   0.1%% low %.1f\n",
		times->average_fps, times->low_1_percent_fps,
		times->low_0_1_percent_fps);
	fprintf(out,
		"Frame ms    mean %.2f   p50 %.2f   p95 %.2f   p99 %.2f   max %.2f\n",
		times->ms.mean, times->p50, times->p95, times->p99,
		times->ms.max);
	fprintf(out,
		"Limited by  CPU %.0f%%   GPU %.0f%%   presentation %.0f%%   unknown %.0f%%\n",
		gp_report_limit_percent(report, GP_LIMIT_CPU),
		gp_report_limit_percent(report, GP_LIMIT_GPU),
		gp_report_limit_percent(report, GP_LIMIT_PRESENT),
		gp_report_limit_percent(report, GP_LIMIT_UNKNOWN));
}

static void print_hitches(
	const struct gp_report *report, size_t most, FILE *out) {
	size_t count = report->verdicts.hitch_count;
	if (count == 0) {
		return;
	}
	if (count > most) {
		fprintf(out, "\nHitches: the worst %zu of %zu\n", most, count);
	} else {
		fprintf(out, "\nHitches: %zu\n", count);
	}
	fprintf(out, "  %7s %8s %7s %6s  %-8s%s\n", "frame", "time_s", "ms",
		"usual", "cause", "evidence");
	for (size_t i = 0; i < count && i < most; i++) {
		const struct gp_hitch *hitch = report->longest_hitches[i];
		fprintf(out, "  %7" PRIu64 " %8.2f %7.1f %6.1f  %-8s%s\n",
			hitch->frame, hitch->time_s, hitch->frame_ms,
			hitch->usual_ms, gp_cause_name(hitch->cause),
			hitch->evidence);
		gp_report_print_hitch_culprits(report, hitch, 3, out);
	}
}

static void print_marks(const struct gp_span *span, FILE *out) {
	size_t count = 0;
	for (size_t i = 0; i < span->capture->mark_count; i++) {
		const struct gp_capture_mark *mark = &span->capture->marks[i];
		if (!gp_span_has_mark(span, mark) || ++count > MARKS_SHOWN) {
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
	if (count > MARKS_SHOWN) {
		fprintf(out, "  and %zu more, which --json lists\n",
			count - MARKS_SHOWN);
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

static void print_findings(const struct gp_report *report, FILE *out) {
	for (size_t i = 0; i < report->finding_count; i++) {
		gp_print_paragraph(out, "  - ", report->findings[i]);
	}
}

void gp_report_print(const struct gp_report *report, FILE *out) {
	print_title(report, out);
	print_machine(report->span.capture, out);
	fputc('\n', out);
	print_surfaces(report->span.capture, out);
	print_figures(report, out);
	fputs("  (average: 1000 / mean frame time; a low: 1000 / mean of the slowest 1% or\n"
	      "  0.1% of frames; percentiles are linear between ranks)\n",
		out);
	print_hitches(report, HITCHES_SHOWN, out);
	gp_report_print_culprits(report, HITCHES_SHOWN, out);
	gp_report_print_profile(report, HITCHES_SHOWN, out);
	gp_report_print_passes(report, HITCHES_SHOWN, out);
	print_marks(&report->span, out);
	print_counters(report, out);
	print_movers(report, out);
	fputs("\nFindings\n", out);
	print_findings(report, out);
}

void gp_report_print_short(const struct gp_report *report, FILE *out) {
	print_title(report, out);
	print_figures(report, out);
	print_hitches(report, SHORT_HITCHES_SHOWN, out);
	fputc('\n', out);
	print_findings(report, out);
}
