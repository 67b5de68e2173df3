#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/report/report.h"
#include "cli/top/passes.h"
#include "cli/top/screen.h"

#define GRAPH_LINES 4
#define GRAPH_MARGIN 12
#define COUNTER_WIDTH 39

struct page {
	FILE *out;
	int columns;
	int lines_left;
};

__attribute__((format(printf, 2, 3))) static void put_line(
	struct page *page, const char *format, ...) {
	if (page->lines_left-- <= 0) {
		return;
	}
	char text[4096];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	int width = gp_text_width(text);
	gp_print_cell(
		page->out, text, width < page->columns ? width : page->columns);
	fputc('\n', page->out);
}

static void put_pace(struct page *page, const struct gp_report *report) {
	const struct gp_frame_times *times = &report->times;
	put_line(page,
		"%s fps   1%% low %s   frame ms: mean %s, p99 %s, max %s",
		gp_figure_of(times->average_fps).text,
		gp_figure_of(times->low_1_percent_fps).text,
		gp_figure_of(times->ms.mean).text,
		gp_figure_of(times->p99).text,
		gp_figure_of(times->ms.max).text);
	char *limits = gp_account_describe_limits(&report->account);
	put_line(page, "Limited by: %s", limits);
	free(limits);
}

static void put_last_hitch(struct page *page, struct gp_screen *screen,
	const struct gp_report *report) {
	const struct gp_verdicts *verdicts = &report->verdicts;
	if (verdicts->hitch_count > 0) {
		screen->last_hitch =
			verdicts->hitches[verdicts->hitch_count - 1];
	}
	const struct gp_hitch *hitch = &screen->last_hitch;
	if (hitch->frame == 0) {
		put_line(page, "Last hitch: none");
		return;
	}
	put_line(page, "Last hitch: %s ms, %.0f s ago: %s (%s)",
		gp_figure_of(hitch->frame_ms).text,
		report->until_s - hitch->time_s, gp_cause_name(hitch->cause),
		hitch->evidence);
}

/* Each bar is the longest of the frames that it stands for. */
static double bar_ms(const struct gp_span *span, size_t bar, size_t bars) {
	size_t first = bar * span->count / bars,
	       end = (bar + 1) * span->count / bars;
	return gp_range_of(
		gp_span_frame_ms(span) + first, end > first ? end - first : 1)
		.max;
}

static void put_graph(struct page *page, const struct gp_report *report) {
	static const char *const eighths[] = {
		" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
	double top_ms = fmax(report->times.ms.max, 2 * report->times.p50);
	size_t bars = page->columns > GRAPH_MARGIN
		? (size_t)(page->columns - GRAPH_MARGIN)
		: 0;
	char *text = gp_alloc(bars + 1, sizeof("█"));
	for (int line = GRAPH_LINES - 1; line >= 0; line--) {
		char *end = text;
		for (size_t bar = 0; bar < bars; bar++) {
			double height = ceil(8 *
				(bar_ms(&report->span, bar, bars) / top_ms *
						GRAPH_LINES -
					line));
			end = stpcpy(
				end, eighths[(int)fmin(fmax(height, 0), 8)]);
		}
		bool is_top = line == GRAPH_LINES - 1;
		put_line(page, "%7s %s %s",
			is_top ? gp_figure_of(top_ms).text : "",
			is_top ? "ms" : "  ", text);
	}
	free(text);
}

static void put_passes(struct page *page, const struct gp_screen *screen,
	const struct gp_span *span) {
	struct gp_dearest_passes dearest = screen->passes
		? *screen->passes
		: gp_dearest_passes_of_span(span);
	for (size_t i = 0; i < dearest.count; i++) {
		put_line(page, "%-10s %7.2f ms  %s", i == 0 ? "GPU passes" : "",
			(double)dearest.passes[i].gpu_ms,
			dearest.passes[i].title);
	}
}

static void put_counter(
	struct page *page, const struct gp_counter_summary *counter) {
	int width =
		page->columns < COUNTER_WIDTH ? page->columns : COUNTER_WIDTH;
	gp_print_cell(
		page->out, counter->column->name, width > 19 ? width - 18 : 1);
	fprintf(page->out, " %8s ", gp_figure_of(counter->range.mean).text);
	gp_print_cell(page->out, counter->column->unit, 8);
}

static void put_counters(struct page *page, const struct gp_report *report) {
	size_t across = page->columns > COUNTER_WIDTH
		? (size_t)(page->columns + 1) / (COUNTER_WIDTH + 1)
		: 1;
	size_t down = (report->counter_count + across - 1) / across;
	put_line(page, "Mean for each frame");
	for (size_t line = 0; line < down; line++) {
		if (page->lines_left == 1 && line + 1 < down) {
			put_line(page, "and %zu more; enlarge the terminal",
				report->counter_count - line * across);
			return;
		}
		if (page->lines_left-- <= 0) {
			return;
		}
		for (size_t i = line * across;
			i < (line + 1) * across && i < report->counter_count;
			i++) {
			fputs(i > line * across ? " " : "", page->out);
			put_counter(page, &report->counters[i]);
		}
		fputc('\n', page->out);
	}
}

/* The last seconds of the timeline, or the surface, that drew most in them. */
static struct gp_span recent_span(const struct gp_capture *capture) {
	struct gp_span_request request = GP_SPAN_REQUEST_ALL;
	request.from_s =
		gp_range_of(gp_capture_time_s(capture), capture->row_count)
			.max -
		GP_SCREEN_SHOWN_S;
	struct gp_span busiest =
		gp_span_of_surface(capture, &capture->timeline, &request);
	for (size_t i = 0; i < capture->surface_count; i++) {
		struct gp_span span = gp_span_of_surface(
			capture, &capture->surfaces[i], &request);
		busiest = span.count > busiest.count ? span : busiest;
	}
	return busiest;
}

void gp_screen_draw(
	struct gp_screen *screen, const struct gp_capture *recent, FILE *out) {
	struct page page = {out, screen->columns, screen->lines - 1};
	put_line(&page, "%s: %s", screen->title, screen->state);
	struct gp_span span = recent_span(recent);
	if (span.count == 0 || !gp_span_has_frame_time(&span)) {
		put_line(&page, "No frames to show");
		return;
	}
	struct gp_report report;
	gp_report_init(&report, &span);
	gp_report_summarise_counters(&report);
	put_line(&page, "Frame %.0f, at %.1f s; figures are of the last %.1f s",
		gp_span_at(&span, GP_COLUMN_FRAME, span.count - 1),
		report.until_s, report.duration_s);
	put_line(&page, "%s", recent->gpu ? recent->gpu : "");
	put_pace(&page, &report);
	put_last_hitch(&page, screen, &report);
	put_graph(&page, &report);
	put_passes(&page, screen, &span);
	put_counters(&page, &report);
	gp_report_finish(&report);
}
