#include <stdlib.h>

#include "cli/common/capture/events.h"
#include "cli/common/capture/hitches.h"
#include "cli/common/capture/passes.h"
#include "cli/common/memory.h"
#include "cli/doctor/tables.h"

/* The slow call of the scene "hitch". */
static const struct planted_call {
	enum gp_event_kind kind;
	uint32_t side;
	/* Below this time in this column, it may rightly have gone unnamed. */
	const char *column;
	double least_ms;
} planted_calls[GP_API_COUNT] = {
	[GP_API_GL] = {.kind = GP_EVENT_UPLOAD,
		.side = GP_HITCH_TEXTURE_SIDE,
		.column = "upload_ms",
		.least_ms = 1.5},
	[GP_API_VULKAN] = {.kind = GP_EVENT_FENCE,
		.column = "sync_ms",
		.least_ms = GP_HITCH_WAIT_MS},
};

/* The workload has one window, so a span's rows are the log's. */
static void add_column(
	struct gp_capture *log, const char *name, const double *values) {
	gp_capture_add_column(log, name, "");
	gp_column_replace(
		&log->columns[log->column_count - 1], values, log->row_count);
}

static void add_passes(struct gp_capture *log, const struct gp_span *span) {
	size_t rows = log->row_count;
	double *counts = gp_alloc(3 * rows, sizeof(*counts));
	double *draws = counts + rows, *ms = draws + rows;
	struct gp_passes *passes = gp_passes_read(span);
	for (size_t row = 0; row < rows; row++) {
		struct gp_pass_rows frame = passes
			? gp_passes_of_frame(passes, row)
			: (struct gp_pass_rows){0};
		counts[row] = draws[row] = ms[row] = NAN;
		if (frame.end > frame.first) {
			counts[row] = (double)(frame.end - frame.first);
			draws[row] = gp_passes_value_at(
				passes, GP_PASS_DRAW_CALLS, frame.first);
			ms[row] = gp_passes_value_at(
				passes, GP_PASS_GPU_MS, frame.first);
		}
	}
	gp_passes_destroy(passes);
	add_column(log, "passes", counts);
	add_column(log, "first_pass_draws", draws);
	add_column(log, "first_pass_ms", ms);
	free(counts);
}

static void add_budget(struct gp_capture *log, const struct gp_span *span) {
	size_t rows = log->row_count;
	double *ms = gp_alloc(GP_PART_COUNT * rows, sizeof(*ms));
	struct gp_judge *judge = gp_judge_create(span);
	for (size_t row = 0; row < span->count; row++) {
		const struct gp_budget *budget = gp_judge_next(judge);
		for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
			ms[part * rows + row] = budget->ms[part];
		}
	}
	free(gp_judge_end(judge).hitches);
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		char *name = gp_format("budget_%s_ms", gp_part_name(part));
		add_column(log, name, ms + part * rows);
		free(name);
	}
	free(ms);
}

static void add_slow_calls(struct gp_capture *log, const struct gp_span *span,
	const struct planted_call *planted) {
	double *named = gp_alloc(log->row_count, sizeof(*named));
	struct gp_events events = gp_events_read(span, NULL);
	for (size_t i = 0; i < events.count; i++) {
		const struct gp_event *event = &events.calls[i].event;
		if (event->kind == planted->kind &&
			event->object.width == planted->side &&
			event->object.height == planted->side) {
			named[events.rows[i]] = 1;
		}
	}
	gp_events_finish(&events);
	const struct gp_capture_column *ms =
		gp_capture_find(log, planted->column);
	for (size_t row = 0; row < log->row_count; row++) {
		if (named[row] == 0 &&
			gp_column_at(ms, row) < planted->least_ms) {
			named[row] = NAN;
		}
	}
	add_column(log, "slow_call_named", named);
	free(named);
}

void gp_add_table_columns(
	struct gp_capture *log, enum gp_api api, enum gp_mode mode) {
	const struct gp_capture_surface *surface = gp_capture_main_surface(log);
	if (!surface) {
		return;
	}
	struct gp_span span =
		gp_span_of_surface(log, surface, &GP_SPAN_REQUEST_ALL);
	if (mode == GP_MODE_PASSES) {
		add_passes(log, &span);
	} else {
		add_budget(log, &span);
		add_slow_calls(log, &span, &planted_calls[api]);
	}
}
