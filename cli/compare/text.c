#include <stdlib.h>

#include "cli/common/terminal.h"
#include "cli/compare/comparison.h"

#define NAME_WIDTH 24

static void print_side(
	const char *title, const struct gp_side *side, FILE *out) {
	for (size_t i = 0; i < side->run_count; i++) {
		const struct gp_run *run = &side->runs[i];
		fprintf(out, "%-8s", i == 0 ? title : "");
		gp_print_text(out, run->path);
		fprintf(out, ", %zu %s in %.1f s\n", run->frames,
			run->sampled ? "samples" : "frames", run->duration_s);
	}
}

static void print_row(struct gp_table_row row, FILE *out) {
	gp_print_cell(out, row.title, NAME_WIDTH);
	fprintf(out, " %9s %9s %9s", row.before, row.after, row.change);
	if (row.low[0] != '\0') {
		fprintf(out, " %9s to %8s%s", row.low, row.high,
			row.significant ? "  *" : "");
	}
	fputc('\n', out);
}

void gp_comparison_print(const struct gp_comparison *comparison, FILE *out) {
	print_side("Before", &comparison->before, out);
	print_side("After", &comparison->after, out);
	fprintf(out, "\n%*s %9s %9s %9s %21s\n", NAME_WIDTH, "", "before",
		"after", "change", "interval");
	struct gp_table_row rows[GP_FRAME_ROWS_MAX];
	size_t count = gp_comparison_frame_rows(comparison, rows);
	for (size_t i = 0; i < count; i++) {
		print_row(rows[i], out);
	}
	fputs(comparison->counter_count > 0 ? "\nMeans of counters\n" : "",
		out);
	for (size_t i = 0; i < comparison->counter_count; i++) {
		const struct gp_compared *counter = &comparison->counters[i];
		print_row(
			gp_table_row_of(counter->name, &counter->change), out);
	}
	char *note = gp_comparison_note(comparison);
	fputc('\n', out);
	gp_print_paragraph(out, "", note);
	free(note);
	fputc('\n', out);
	gp_print_paragraph(out, "", comparison->summary);
	for (size_t i = 0; i < comparison->why.count; i++) {
		gp_print_paragraph(out, "  - ", comparison->why.items[i]);
	}
	if (comparison->outcome && !comparison->failed) {
		gp_print_paragraph(out, "", comparison->outcome);
	}
}
