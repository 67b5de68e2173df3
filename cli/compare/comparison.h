#ifndef GP_CLI_COMPARE_COMPARISON_H
#define GP_CLI_COMPARE_COMPARISON_H

#include "cli/common/capture/span.h"
#include "cli/common/statistics.h"
#include "cli/compare/change.h"

#define GP_WARNINGS_MAX 8

struct gp_compared_side {
	struct gp_span span;
	struct gp_frame_times times;
	size_t hitch_count;
};

struct gp_compared_column {
	const struct gp_capture_column *column;
	struct gp_change change;
};

struct gp_comparison {
	struct gp_compared_side before, after;
	/* frame_ms, then each counter that both sides have values of. */
	struct gp_compared_column *columns;
	size_t column_count;
	char *warnings[GP_WARNINGS_MAX];
	size_t warning_count;
	double fail_above_percent; /* NaN without a gate */
};

void gp_comparison_init(struct gp_comparison *comparison,
	const struct gp_span *before, const struct gp_span *after,
	double fail_above_percent);
void gp_comparison_finish(struct gp_comparison *comparison);

/* By how many percent the mean frame time grew. */
double gp_comparison_growth(const struct gp_comparison *comparison);
bool gp_comparison_fails(const struct gp_comparison *comparison);

void gp_comparison_print(const struct gp_comparison *comparison, FILE *out);
void gp_comparison_print_json(
	const struct gp_comparison *comparison, FILE *out);

#endif
