#ifndef GP_CLI_COMPARE_COMPARISON_H
#define GP_CLI_COMPARE_COMPARISON_H

#include "cli/compare/run.h"

struct gp_side {
	const struct gp_run *runs;
	size_t run_count;
};

/* Growth beyond this fails the comparison. */
struct gp_gate {
	const char *figure; /* a judged figure's name, or a column's */
	double percent;
	/* Set by gp_comparison_init: */
	const struct gp_compared *compared;
	bool exceeded;
};

struct gp_compared {
	const char *name, *unit;
	struct gp_change change;
};

/* A pass or a folded group of them, with a cost of 0 where a run lacks it. */
struct gp_compared_pass {
	char *title;
	struct gp_change change;
	enum gp_pass_fate {
		GP_PASS_SAME,
		GP_PASS_GREW,
		GP_PASS_SHRANK,
		GP_PASS_APPEARED,
		GP_PASS_WENT,
	} fate;
};

struct gp_compared_passes {
	struct gp_compared_pass *items; /* in the frame's order */
	size_t count;
	const char *unit;
};

void gp_compared_passes_finish(struct gp_compared_passes *passes);

/* "same", "grew", "shrank", "appeared" or "went". */
const char *gp_pass_fate_name(enum gp_pass_fate fate);

enum gp_conclusion {
	GP_CONCLUSION_UNCLEAR,
	GP_CONCLUSION_SAME,
	GP_CONCLUSION_FASTER,
	GP_CONCLUSION_SLOWER,
};

struct gp_sentences {
	char **items;
	size_t count;
};

/* Takes over `sentence`. */
void gp_sentences_add(struct gp_sentences *sentences, char *sentence);

/* Everything that the forms show. Its sentences hold no folder's name. */
struct gp_comparison {
	struct gp_side before, after;
	struct gp_gate *gates;
	size_t gate_count;

	struct gp_compared judged[GP_JUDGED_COUNT];
	struct gp_compared frame_ms; /* the mean of all frames */
	struct gp_compared *counters; /* those that every run has values of */
	size_t counter_count;
	struct gp_compared_passes passes;

	/* What is wrong with a run, such that its figures prove nothing. */
	char *fault_before, *fault_after;
	bool froze; /* the fault after is a freeze */
	struct gp_sentences warnings;

	enum gp_conclusion verdict;
	char *summary; /* the verdict, as a sentence */
	struct gp_sentences why;
	bool failed;
	char *outcome; /* of the gates, as a sentence; NULL without any */
	bool summary_has_outcome; /* the verdict is that a gate was exceeded */
};

/*
 * The caller sets the sides and the gates, and keeps them. False, after a
 * message, if a gate's figure is not in every run. Finish it either way.
 */
bool gp_comparison_init(struct gp_comparison *comparison);
void gp_comparison_finish(struct gp_comparison *comparison);

/* The runs before, and then those after. */
const struct gp_run *gp_comparison_run(
	const struct gp_comparison *comparison, size_t index);

/* The later steps of gp_comparison_init, in order. */
void gp_comparison_check_runs(struct gp_comparison *comparison);
void gp_comparison_judge(struct gp_comparison *comparison);
void gp_comparison_add_passes(struct gp_comparison *comparison);
void gp_comparison_explain(struct gp_comparison *comparison);

const char *gp_conclusion_name(enum gp_conclusion verdict);

/* Frames and hitches are added up, and `times` is the mean of the runs. */
struct gp_side_totals {
	size_t frames, hitch_count, loading_frames;
	double duration_s;
	struct gp_frame_times times;
};

struct gp_side_totals gp_side_totals_of(const struct gp_side *side);

/* A line of the table that every form for people shows. */
struct gp_table_row {
	const char *title;
	char before[16], after[16], change[16];
	char low[16], high[16]; /* empty without an interval */
	bool significant;
};

#define GP_FRAME_ROWS_MAX 8

struct gp_table_row gp_table_row_of(
	const char *title, const struct gp_change *change);

/* Returns how many there are. */
size_t gp_comparison_frame_rows(const struct gp_comparison *comparison,
	struct gp_table_row rows[GP_FRAME_ROWS_MAX]);

/* Such as "a.csv, 600 frames in 10.0 s", without folders. Free it. */
char *gp_side_describe(const struct gp_side *side);

/* How the table is to be read. Free it. */
char *gp_comparison_note(const struct gp_comparison *comparison);

void gp_comparison_print(const struct gp_comparison *comparison, FILE *out);
void gp_comparison_print_json(
	const struct gp_comparison *comparison, FILE *out);
void gp_comparison_print_markdown(
	const struct gp_comparison *comparison, FILE *out);
void gp_comparison_write_html(
	const struct gp_comparison *comparison, FILE *out);

#endif
