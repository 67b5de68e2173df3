#include <stdlib.h>

#include "cli/common/markdown.h"
#include "cli/compare/comparison.h"

static void print_side(
	const char *title, const struct gp_side *side, FILE *out) {
	static const enum gp_condition shown[] = {GP_CONDITION_PROGRAM,
		GP_CONDITION_WINDOW, GP_CONDITION_GPU, GP_CONDITION_DRIVER};
	char *text = gp_side_describe(side);
	fprintf(out, "- %s: ", title);
	gp_markdown_text(out, text);
	free(text);
	for (size_t i = 0; i < sizeof(shown) / sizeof(*shown); i++) {
		const char *value = side->runs[0].conditions[shown[i]];
		if (value) {
			fputs("; ", out);
			gp_markdown_text(out, value);
		}
	}
	fputc('\n', out);
}

static void print_list(
	const char *label, const struct gp_sentences *sentences, FILE *out) {
	for (size_t i = 0; i < sentences->count; i++) {
		fprintf(out, "- %s: ", label);
		gp_markdown_text(out, sentences->items[i]);
		fputc('\n', out);
	}
}

void gp_comparison_print_markdown(
	const struct gp_comparison *comparison, FILE *out) {
	fputs("**", out);
	gp_markdown_text(out, comparison->summary);
	fputs("**", out);
	if (comparison->outcome && !comparison->summary_has_outcome) {
		fputc(' ', out);
		gp_markdown_text(out, comparison->outcome);
	}
	fputs("\n\n| | Before | After | Change |\n|---|--:|--:|--:|\n", out);
	struct gp_table_row rows[GP_FRAME_ROWS_MAX];
	size_t count = gp_comparison_frame_rows(comparison, rows);
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "| %s | %s | %s | %s%s |\n", rows[i].title,
			rows[i].before, rows[i].after, rows[i].change,
			rows[i].significant ? " \\*" : "");
	}
	fputc('\n', out);
	print_list("Why", &comparison->why, out);
	print_list("Warning", &comparison->warnings, out);
	print_side("Before", &comparison->before, out);
	print_side("After", &comparison->after, out);
	char *note = gp_comparison_note(comparison);
	fprintf(out, "\n%s Compared by gpuprof " GP_VERSION ".\n", note);
	free(note);
}
