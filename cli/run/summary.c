#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/order.h"
#include "cli/common/capture/rows.h"
#include "cli/common/capture/sidecar.h"
#include "cli/common/episodes/frames.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/report/report.h"
#include "cli/run/summary.h"
#include "counters/util/table.h"

#define PART_CELLS (1 << 18)
/* A hitch is judged against this many rows on each side, or fewer. */
#define CONTEXT_ROWS (2 * GP_HITCH_REACH)
#define HITCHES_KEPT 8

struct window {
	struct gp_capture_surface surface;
	double first_s, first_ms, last_s;
	UT_hash_handle hh;
};

struct summary {
	FILE *log;
	char *line;
	size_t line_size;
	const char
		*waiting; /* the end of the last line taken from the sidecar */
	double last_s; /* of the last row that was read */
	struct window *windows;
	struct gp_rows rows;
	size_t judged; /* of `rows`, kept as the neighbours of the next */
	struct gp_time_tally times, play_times;
	struct gp_hitch longest[HITCHES_KEPT];
	double longest_surfaces[HITCHES_KEPT];
	struct gp_report report;
};

/* The sidecar has the last rows before a freeze, unless the log got them. */
static bool read_waiting_line(struct summary *summary) {
	while (summary->waiting && summary->waiting[1] != '\0') {
		const char *row = summary->waiting + 1;
		summary->waiting = strchr(row, '\n');
		double cells[GP_FIRST_COUNTER];
		if (gp_row_parse(row, cells, GP_FIRST_COUNTER) &&
			cells[GP_COLUMN_TIME_S] > summary->last_s) {
			free(summary->line);
			summary->line =
				gp_format("%.*s", (int)strcspn(row, "\n"), row);
			summary->line_size = strlen(summary->line) + 1;
			return true;
		}
	}
	return false;
}

/* A kill may have cut the last line short. */
static bool read_line(struct summary *summary) {
	ssize_t length =
		getline(&summary->line, &summary->line_size, summary->log);
	if (length <= 0 || summary->line[length - 1] != '\n') {
		return read_waiting_line(summary);
	}
	summary->line[length - 1] = '\0';
	return true;
}

static void go_to_first_row(struct summary *summary) {
	rewind(summary->log);
	read_line(summary);
	const char *waiting = summary->rows.capture->waiting_rows;
	summary->waiting = waiting ? strchr(waiting, '\n') : NULL;
	summary->last_s = 0;
}

/* Of the present line. NULL if it is no row. */
static struct window *find_window(struct summary *summary) {
	double cells[GP_FIRST_COUNTER];
	if (!gp_row_parse(summary->line, cells, GP_FIRST_COUNTER)) {
		return NULL;
	}
	uint64_t id = (uint64_t)cells[GP_COLUMN_SURFACE];
	struct window *window;
	HASH_FIND(hh, summary->windows, &id, sizeof(id), window);
	if (!window) {
		window = gp_alloc(1, sizeof(*window));
		window->surface.id = id;
		window->first_s = cells[GP_COLUMN_TIME_S];
		window->first_ms = cells[GP_COLUMN_FRAME_MS];
		HASH_ADD(hh, summary->windows, surface.id, sizeof(id), window);
	}
	summary->last_s = window->last_s = cells[GP_COLUMN_TIME_S];
	return window;
}

/* Of the timeline, or of all rows before that has been chosen. */
static void find_episodes(struct summary *summary, bool has_timeline) {
	const struct gp_capture *capture = summary->rows.capture;
	const struct gp_capture_column *scene =
		gp_capture_find(capture, GP_SCENE_COLUMN);
	size_t count = scene ? (size_t)(scene - capture->columns) + 1
			     : GP_FIRST_COUNTER;
	double *cells = gp_alloc(count, sizeof(*cells));
	struct gp_frame_scan *scan = gp_frame_scan_create();
	go_to_first_row(summary);
	while (read_line(summary)) {
		struct window *window = find_window(summary);
		if (window && !has_timeline) {
			window->surface.count++;
		}
		if (window && (!has_timeline || window->surface.in_timeline) &&
			gp_row_parse(summary->line, cells, count)) {
			gp_frame_scan_add(scan,
				&(struct gp_scanned_frame){
					.number = cells[GP_COLUMN_FRAME],
					.time_s = cells[GP_COLUMN_TIME_S],
					.ms = cells[GP_COLUMN_FRAME_MS],
					.draw_calls =
						scene ? cells[count - 1] : NAN,
				});
		}
	}
	free(cells);
	gp_episodes_finish(&summary->report.account.episodes);
	summary->report.account.episodes = gp_frame_scan_end(scan);
}

/* The first of two readings, which is repeated if there are several windows. */
static void choose_timeline(struct summary *summary) {
	find_episodes(summary, false);
	size_t count = 0;
	struct gp_timeline_link *links =
		gp_alloc(HASH_COUNT(summary->windows), sizeof(*links));
	for (struct window *at = summary->windows; at; at = at->hh.next) {
		links[count++] = gp_timeline_link_of(
			&at->surface, at->first_s, at->first_ms, at->last_s);
	}
	gp_timeline_choose(links, count);
	free(links);
	if (count > 1) {
		find_episodes(summary, true);
	}
}

static void keep_if_long(
	struct summary *summary, const struct gp_hitch *hitch, double surface) {
	struct gp_hitch *longest = summary->longest;
	size_t place = HITCHES_KEPT - 1;
	if (hitch->frame_ms <= longest[place].frame_ms) {
		return;
	}
	for (; place > 0 && longest[place - 1].frame_ms < hitch->frame_ms;
		place--) {
		longest[place] = longest[place - 1];
		summary->longest_surfaces[place] =
			summary->longest_surfaces[place - 1];
	}
	longest[place] = *hitch;
	summary->longest_surfaces[place] = surface;
}

static void add_verdicts(struct summary *summary, const struct gp_span *span) {
	struct gp_account *account = &summary->report.account;
	struct gp_verdicts part = gp_account_add(account, span);
	for (size_t i = 0; i < part.hitch_count; i++) {
		const struct gp_hitch *hitch = &part.hitches[i];
		if (!gp_episodes_loading_at(&account->episodes, hitch->index)) {
			keep_if_long(summary, hitch,
				gp_span_at(span, GP_COLUMN_SURFACE,
					hitch->index -
						summary->report.span.count));
		}
	}
	free(part.hitches);
}

static void add_times(struct summary *summary, const struct gp_span *span) {
	const struct gp_report *report = &summary->report;
	double *frame_ms =
		gp_column_copy(&span->capture->columns[GP_COLUMN_FRAME_MS],
			span->first, span->count);
	gp_time_tally_add(&summary->times, frame_ms, span->count);
	if (report->account.episodes.of[GP_EPISODE_LOADING].count > 0) {
		gp_episodes_blank_loading(&report->account.episodes,
			report->span.count, span->count, frame_ms);
		gp_time_tally_add(&summary->play_times, frame_ms, span->count);
	}
	free(frame_ms);
}

/* Adds up the rows before `end`. */
static void add_part(struct summary *summary, size_t end) {
	gp_rows_fill_capture(&summary->rows);
	struct gp_span span = {
		.capture = summary->rows.capture,
		.surface =
			&(struct gp_capture_surface){
				.count = summary->rows.count},
		.first = summary->judged,
		.count = end - summary->judged,
	};
	add_verdicts(summary, &span);
	summary->report.duration_s += fmax(gp_span_duration_s(&span), 0);
	add_times(summary, &span);
	summary->judged = end < CONTEXT_ROWS ? end : CONTEXT_ROWS;
	gp_rows_forget_oldest(&summary->rows, end - summary->judged);
	summary->report.span.count += span.count;
}

static void add_all_parts(struct summary *summary) {
	struct gp_rows *rows = &summary->rows;
	size_t part_rows =
		PART_CELLS / rows->capture->column_count + 2 * CONTEXT_ROWS;
	go_to_first_row(summary);
	while (read_line(summary)) {
		const struct window *window = find_window(summary);
		if (!window || window->surface.in_timeline) {
			gp_rows_add(rows, summary->line);
		}
		if (rows->count == part_rows) {
			add_part(summary, rows->count - CONTEXT_ROWS);
		}
	}
	add_part(summary, rows->count);
}

static struct gp_frame_times figures_of(const struct gp_time_tally *tally) {
	size_t count = tally->frame_count;
	double mean_ms = tally->sum_ms / (double)count;
	return (struct gp_frame_times){
		.ms = {.count = count,
			.mean = mean_ms,
			.max = tally->slowest_first->ms},
		.p50 = gp_time_tally_percentile(tally, 50),
		.p95 = gp_time_tally_percentile(tally, 95),
		.p99 = gp_time_tally_percentile(tally, 99),
		.average_fps = 1000 / mean_ms,
		.low_1_percent_fps =
			gp_low_fps(tally->slowest_first, count, 100),
		.low_0_1_percent_fps =
			gp_low_fps(tally->slowest_first, count, 1000),
	};
}

/* The other files are read for a log that has the longest hitches alone. */
static void find_culprits(struct summary *summary) {
	char *text = gp_format("frame,surface,time_s,frame_ms\n");
	size_t count = 0;
	for (; count < HITCHES_KEPT && summary->longest[count].frame_ms > 0;
		count++) {
		const struct gp_hitch *hitch = &summary->longest[count];
		gp_append(&text, "%" PRIu64 ",%.0f,%.6f,%.3f\n", hitch->frame,
			summary->longest_surfaces[count], hitch->time_s,
			hitch->frame_ms);
	}
	FILE *file = fmemopen(text, strlen(text), "r");
	struct gp_capture *few = count > 0
		? gp_capture_read(file, summary->rows.capture->path)
		: NULL;
	if (few) {
		struct gp_span span = gp_span_of_surface(
			few, &few->timeline, &GP_SPAN_REQUEST_ALL);
		summary->report.culprits =
			gp_culprits_find(&span, &(struct gp_episodes){0}, NULL,
				summary->longest, count, NULL);
	}
	gp_capture_destroy(few);
	fclose(file);
	free(text);
}

/* The report gets only what its short form shows. */
static void print(struct summary *summary, FILE *out) {
	struct gp_report *report = &summary->report;
	struct gp_capture *capture = summary->rows.capture;
	for (struct window *at = summary->windows; at; at = at->hh.next) {
		if (at->surface.in_timeline) {
			capture->timeline.id = at->surface.id;
			capture->timeline_surface_count++;
		}
	}
	capture->surface_count = HASH_COUNT(summary->windows);
	report->times = figures_of(&summary->times);
	report->play_times = summary->play_times.frame_count > 0
		? figures_of(&summary->play_times)
		: report->times;
	gp_account_end(&report->account, &report->span, report->play_times.p50);
	report->longest_hitches =
		gp_alloc(HITCHES_KEPT, sizeof(*report->longest_hitches));
	for (size_t i = 0; i < HITCHES_KEPT; i++) {
		report->longest_hitches[i] = &summary->longest[i];
	}
	find_culprits(summary);
	gp_report_add_findings(report);
	gp_report_print_short(report, out);
	capture->surface_count = 0;
}

static bool sum_up(struct summary *summary, const char *path, FILE *out) {
	if (!read_line(summary) ||
		!gp_rows_init(&summary->rows, summary->line, path) ||
		!gp_capture_load_sidecar(summary->rows.capture)) {
		return false;
	}
	struct gp_capture *capture = summary->rows.capture;
	struct gp_report *report = &summary->report;
	report->span = gp_span_of_surface(
		capture, &capture->timeline, &GP_SPAN_REQUEST_ALL);
	choose_timeline(summary);
	add_all_parts(summary);
	if (summary->times.sum_ms > 0) {
		print(summary, out);
	}
	return summary->times.sum_ms > 0;
}

bool gp_report_summary(FILE *log, const char *path, FILE *out) {
	struct summary summary = {.log = log};
	bool printed = sum_up(&summary, path, out);
	GP_TABLE_FREE(summary.windows);
	gp_report_finish(&summary.report);
	gp_rows_finish(&summary.rows);
	free(summary.times.slowest_first);
	free(summary.play_times.slowest_first);
	free(summary.line);
	return printed;
}
