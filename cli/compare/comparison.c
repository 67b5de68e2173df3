#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/hitches.h"
#include "cli/common/memory.h"
#include "cli/compare/comparison.h"

static struct gp_compared_side side_of(const struct gp_span *span) {
	struct gp_verdicts verdicts = gp_span_judge(span);
	free(verdicts.hitches);
	return (struct gp_compared_side){
		.span = *span,
		.times = gp_frame_times_of(gp_span_frame_ms(span), span->count),
		.hitch_count = verdicts.hitch_count,
	};
}

static void compare_columns(struct gp_comparison *comparison) {
	const struct gp_span *before = &comparison->before.span;
	const struct gp_span *after = &comparison->after.span;
	size_t count = before->capture->column_count;
	comparison->columns = gp_alloc(count, sizeof(*comparison->columns));
	for (size_t i = GP_COLUMN_FRAME_MS; i < count; i++) {
		const struct gp_capture_column *column =
			&before->capture->columns[i];
		const struct gp_capture_column *other =
			gp_capture_find_meaning(after->capture,
				gp_capture_meaning(before->capture, column));
		if (!other) {
			continue;
		}
		double *earlier =
			gp_column_copy(column, before->first, before->count);
		double *later =
			gp_column_copy(other, after->first, after->count);
		struct gp_change change = gp_change_of(
			earlier, before->count, later, after->count);
		free(earlier);
		free(later);
		if (!isnan(change.before) && !isnan(change.after)) {
			comparison->columns[comparison->column_count++] =
				(struct gp_compared_column){column, change};
		}
	}
}

static void warn(struct gp_comparison *comparison, char *warning) {
	comparison->warnings[comparison->warning_count++] = warning;
}

static void warn_if_different(struct gp_comparison *comparison,
	const char *what, const char *before, const char *after) {
	if (before && after && strcmp(before, after) != 0) {
		warn(comparison,
			gp_format("the %s differs: '%s' before, '%s' after",
				what, before, after));
	}
}

static void warn_if_incomplete(
	struct gp_comparison *comparison, const struct gp_capture *capture) {
	if (capture->cut_short) {
		warn(comparison,
			gp_format("%s was cut short: it %s", capture->path,
				capture->cut_short));
	}
	if (capture->dropped_rows > 0) {
		warn(comparison,
			gp_format("%s lacks %" PRIu64
				  " rows that were dropped while logging",
				capture->path, capture->dropped_rows));
	}
	if (capture->sampled) {
		warn(comparison,
			gp_format("%s holds samples, not every frame",
				capture->path));
	}
}

void gp_comparison_init(struct gp_comparison *comparison,
	const struct gp_span *before, const struct gp_span *after,
	double fail_above_percent) {
	*comparison = (struct gp_comparison){
		.before = side_of(before),
		.after = side_of(after),
		.fail_above_percent = fail_above_percent,
	};
	compare_columns(comparison);
	warn_if_different(
		comparison, "GPU", before->capture->gpu, after->capture->gpu);
	warn_if_different(comparison, "driver", before->capture->driver,
		after->capture->driver);
	warn_if_different(comparison, "program", gp_span_program(before),
		gp_span_program(after));
	warn_if_incomplete(comparison, before->capture);
	warn_if_incomplete(comparison, after->capture);
}

void gp_comparison_finish(struct gp_comparison *comparison) {
	for (size_t i = 0; i < comparison->warning_count; i++) {
		free(comparison->warnings[i]);
	}
	free(comparison->columns);
}

double gp_comparison_growth(const struct gp_comparison *comparison) {
	const struct gp_change *change = &comparison->columns[0].change;
	return gp_change_percent(change, change->after - change->before);
}

bool gp_comparison_fails(const struct gp_comparison *comparison) {
	/* From 10 ms to 11 ms is 10%, however the division rounds. */
	return gp_comparison_growth(comparison) >
		comparison->fail_above_percent + 1e-9;
}
