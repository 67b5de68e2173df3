#ifndef GP_CLI_REPORT_REPORT_H
#define GP_CLI_REPORT_REPORT_H

#include "cli/common/account.h"
#include "cli/common/capture/breakdown.h"
#include "cli/common/statistics.h"
#include "cli/report/culprits.h"

#define GP_MOVERS_MAX 5

struct gp_counter_summary {
	const struct gp_capture_column *column;
	struct gp_range range;
	double correlation; /* with frame_ms */
};

/* A counter that moves with frame time. */
struct gp_mover {
	const struct gp_counter_summary *counter;
	double slow_mean; /* in the slowest 5% of frames */
	double other_mean;
};

/* Everything that the terminal, JSON and HTML forms show. */
struct gp_report {
	struct gp_span span;
	double from_s, until_s;
	double duration_s;
	struct gp_frame_times times;
	struct gp_frame_times play_times; /* without loading */
	struct gp_account account;
	struct gp_verdicts verdicts;
	/* All, the longest first, but those of loading after those of play. */
	const struct gp_hitch **longest_hitches;
	struct gp_counter_summary *counters;
	size_t counter_count;
	struct gp_mover movers[GP_MOVERS_MAX];
	size_t mover_count;
	struct gp_culprits *culprits; /* NULL if none were looked for */
	struct gp_passes *passes; /* NULL if there are none */
	struct gp_breakdown breakdown;
	char **findings;
	size_t finding_count;
	size_t answer_count; /* the first findings; the rest are notes */
};

void gp_report_init(struct gp_report *report, const struct gp_span *span);
void gp_report_finish(struct gp_report *report);

/* Fills `counters` and `movers`, which takes long and few forms need. */
void gp_report_summarise_counters(struct gp_report *report);

static inline bool gp_report_has_loading(const struct gp_report *report) {
	return report->account.play.frames < report->account.frames;
}

/* Puts the figures into sentences, which every form needs. */
void gp_report_add_findings(struct gp_report *report);

/* The forms. */
void gp_report_print(const struct gp_report *report, FILE *out);
void gp_report_print_all(const struct gp_report *report, FILE *out);
void gp_report_print_short(const struct gp_report *report, FILE *out);
void gp_report_print_markdown(const struct gp_report *report, FILE *out);
void gp_report_write_html(struct gp_report *report, FILE *out);

/* It refers to `report` until it is printed. */
struct json_object *gp_report_to_json(struct gp_report *report);

/* One hitch, as that lists it. */
struct json_object *gp_report_hitch_to_json(
	const struct gp_report *report, const struct gp_hitch *hitch);

#endif
