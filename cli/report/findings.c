#include <inttypes.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/report/report.h"

struct cause_words {
	const char *one, *many, *advice;
};

static const struct cause_words cause_words[GP_CAUSE_COUNT] = {
	[GP_CAUSE_UNKNOWN] = {"unexplained", "unexplained",
		"No column of this log accounts for the time."},
	[GP_CAUSE_SHADER] = {"a shader compile", "shader compiles",
		"Compile shaders, and draw once with each, while loading."},
	[GP_CAUSE_UPLOAD] = {"an upload", "uploads",
		"Upload while loading, or spread it over frames."},
	[GP_CAUSE_SYNC] = {"a wait for the GPU", "waits for the GPU",
		"Read results a frame or two later."},
	[GP_CAUSE_GPU] = {"GPU work", "GPU work",
		"See which counters jump in the frame that issued it."},
	[GP_CAUSE_CPU] = {"CPU work", "CPU work",
		"A CPU profiler such as perf can name the function."},
	[GP_CAUSE_WAIT] = {"a stalled render thread",
		"stalls of the render thread",
		"Look for sleeps, locks, disk reads and busy cores."},
	[GP_CAUSE_PRESENT] = {"a slow swap", "slow swaps",
		"Look at the compositor and the display."},
	[GP_CAUSE_DRIVER] = {"the driver's work", "the driver's work",
		"Make fewer draw calls and changes of state."},
};

static void add(struct gp_report *report, char *finding) {
	report->findings = gp_resize(report->findings,
		report->finding_count + 1, sizeof(*report->findings));
	report->findings[report->finding_count++] = finding;
}

static void add_main_cause(
	struct gp_report *report, enum gp_cause cause, size_t count) {
	const struct cause_words *words = &cause_words[cause];
	size_t total = report->verdicts.hitch_count;
	add(report,
		total == 1 ? gp_format("The one hitch is %s. %s", words->one,
				     words->advice)
			   : gp_format("%zu of %zu hitches are %s. %s", count,
				     total, words->many, words->advice));
}

static void add_mixed_causes(struct gp_report *report, const size_t *counts) {
	char *text = gp_format("No one cause is behind most of the %zu hitches",
		report->verdicts.hitch_count);
	char separator = ':';
	for (enum gp_cause cause = 0; cause < GP_CAUSE_COUNT; cause++) {
		if (counts[cause] > 0) {
			gp_append(&text, "%c %zu %s", separator, counts[cause],
				gp_cause_name(cause));
			separator = ',';
		}
	}
	gp_append(&text, ".");
	add(report, text);
}

static void add_hitches(struct gp_report *report) {
	size_t total = report->verdicts.hitch_count;
	if (report->span.capture->sampled) {
		add(report,
			gp_format(
				"The rows are samples, not every frame, so hitches cannot be found and "
				"the lows are rough. Record with MangoHud's log_interval=0."));
		return;
	}
	if (total == 0) {
		add(report,
			gp_format(
				"No hitches: no frame is far longer than those around it."));
		return;
	}
	const size_t *counts = report->verdicts.caused;
	double lost_ms = report->verdicts.lost_ms;
	enum gp_cause commonest = GP_CAUSE_UNKNOWN;
	for (enum gp_cause cause = 0; cause < GP_CAUSE_COUNT; cause++) {
		commonest =
			counts[cause] > counts[commonest] ? cause : commonest;
	}
	if (counts[commonest] * 2 > total) {
		add_main_cause(report, commonest, counts[commonest]);
	} else {
		add_mixed_causes(report, counts);
	}
	add(report,
		gp_format("Hitches cost %.0f ms, %.1f%% of the time.", lost_ms,
			lost_ms / 10 / report->duration_s));
}

static void add_limit(struct gp_report *report) {
	static const char *const subjects[GP_LIMIT_COUNT] = {
		[GP_LIMIT_CPU] = "The CPU",
		[GP_LIMIT_GPU] = "The GPU",
		[GP_LIMIT_PRESENT] = "Presentation (vsync or the compositor)",
		[GP_LIMIT_DRIVER] = "The driver",
		[GP_LIMIT_CAP] = "The game's own limiter",
	};
	for (enum gp_limit limit = 0; limit < GP_LIMIT_COUNT; limit++) {
		double percent = gp_report_limit_percent(report, limit);
		if (percent > 50 && subjects[limit]) {
			add(report,
				gp_format("%s limits %.0f%% of frames.",
					subjects[limit], percent));
		}
	}
}

/* Parts of a frame's time grow with it by nature, which is no finding. */
static void add_mover(struct gp_report *report) {
	for (size_t i = 0; i < report->mover_count; i++) {
		const struct gp_mover *mover = &report->movers[i];
		const struct gp_capture_column *column = mover->counter->column;
		double change = fabs(mover->slow_mean - mover->other_mean);
		if (strcmp(column->unit, "ms") != 0 &&
			change > 0.1 * fabs(mover->other_mean)) {
			add(report,
				gp_format(
					"%.60s averages %s in slow frames, and %s in the others.",
					column->name,
					gp_figure_of(mover->slow_mean).text,
					gp_figure_of(mover->other_mean).text));
			return;
		}
	}
}

static void add_throttling(struct gp_report *report) {
	const struct gp_capture_column *flags =
		gp_capture_find(report->span.capture, "gpu_throttled");
	double share = flags
		? report->counters[flags - report->span.capture->columns -
				GP_FIRST_COUNTER]
			  .range.mean
		: 0;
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
	add_hitches(report);
	add_limit(report);
	add_mover(report);
	add_throttling(report);
	add_caveats(report);
}
