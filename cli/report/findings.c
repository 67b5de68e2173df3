#include <inttypes.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/report/answer.h"

static void add(struct gp_report *report, char *finding) {
	GP_PUSH(report->findings, report->finding_count, finding);
}

static void add_doubt(struct gp_report *report) {
	const struct gp_account *account = &report->account;
	enum gp_doubt commonest = GP_DOUBT_NONE + 1;
	for (enum gp_doubt doubt = commonest; doubt < GP_DOUBT_COUNT; doubt++) {
		if (account->doubts[doubt] > account->doubts[commonest]) {
			commonest = doubt;
		}
	}
	double percent = gp_account_limit_percent(account, GP_LIMIT_UNKNOWN);
	if (percent >= GP_NAMED_LIMIT_PERCENT) {
		add(report,
			gp_format(
				"The limit of %.0f%% of the frames is unknown. %s",
				percent, gp_doubt_text(commonest)));
	}
}

static void add_throttling(struct gp_report *report) {
	const struct gp_account *account = &report->account;
	double share = account->throttled / (double)account->throttle_readings;
	if (share > 0) {
		add(report,
			gp_format(
				"The GPU was throttled in %.3g%% of its readings.",
				100 * share));
	}
}

static bool is_empty(const struct gp_capture *capture,
	const struct gp_capture_column *column) {
	bool empty = column->why_empty != NULL;
	for (size_t row = 0; empty && row < capture->row_count; row++) {
		empty = isnan(gp_column_at(column, row));
	}
	return empty;
}

/* Neighbouring columns that are empty for one reason share a finding. */
static void add_empty_columns(struct gp_report *report) {
	const struct gp_capture *capture = report->span.capture;
	const struct gp_capture_column *columns = capture->columns;
	for (size_t i = 0, next; i < capture->column_count; i = next) {
		next = i + 1;
		if (!is_empty(capture, &columns[i])) {
			continue;
		}
		while (next < capture->column_count &&
			is_empty(capture, &columns[next]) &&
			strcmp(columns[next].why_empty, columns[i].why_empty) ==
				0) {
			next++;
		}
		char *text = gp_format(
			"No frame has a value for %s", columns[i].name);
		if (next > i + 1) {
			gp_append(&text, " and %zu more", next - i - 1);
		}
		gp_append(&text, ": %s.", columns[i].why_empty);
		add(report, text);
	}
}

static void add_caveats(struct gp_report *report) {
	const struct gp_capture *capture = report->span.capture;
	if (capture->cut_short) {
		add(report,
			gp_format(
				"The log was cut short: it %s, so later frames are missing.",
				capture->cut_short));
	}
	if (capture->monitors) {
		add(report,
			gp_format(
				"GPU performance monitors were on, which costs some frame rate and power. "
				"Record with GPUPROF_COUNTERS=light to measure those."));
	}
	if (capture->slowed_frames > 0) {
		add(report,
			gp_format("%s",
				capture->keeps_slowed
					? "gpuprof slowed nearly every frame to count each pass, so this is not the game's own frame rate. Record with --passes 30 to see both."
					: "The frames that gpuprof slowed to count each pass are left out of the frame rate and the hitches."));
	}
	add_empty_columns(report);
	if (capture->dropped_rows > 0) {
		add(report,
			gp_format(
				"%" PRIu64
				" rows were dropped while logging, so the figures miss those frames.",
				capture->dropped_rows));
	}
	bool joined = report->span.surface == &capture->timeline &&
		capture->timeline_surface_count > 1;
	if (joined) {
		add(report,
			gp_format(
				"These are %zu windows that follow one another, of %zu; --surface picks one.",
				capture->timeline_surface_count,
				capture->surface_count));
	} else if (capture->surface_count > 1) {
		add(report,
			gp_format("This is surface %" PRIu64
				  ", one of %zu; --surface picks another.",
				report->span.surface->id,
				capture->surface_count));
	}
}

void gp_report_add_findings(struct gp_report *report) {
	struct gp_answer answer = gp_answer_of(report);
	for (size_t i = 0; i < answer.count; i++) {
		add(report, answer.sentences[i]);
	}
	report->answer_count = answer.count;
	add_doubt(report);
	add_throttling(report);
	add_caveats(report);
}
