/* libFuzzer target: reads a log, and makes every kind of output from it. */
#include <stdlib.h>
#include <string.h>

#include "cli/common/json.h"
#include "cli/compare/comparison.h"
#include "cli/export/export.h"
#include "cli/report/report.h"

static void use(const struct gp_span *span, FILE *out) {
	struct gp_report report;
	gp_report_init(&report, span);
	gp_report_add_findings(&report);
	gp_report_print(&report, out);
	gp_report_print_all(&report, out);
	gp_json_print(out, gp_report_to_json(&report));
	gp_report_print_markdown(&report, out);
	gp_report_write_html(&report, out);
	gp_report_finish(&report);

	struct gp_run run;
	gp_run_init(&run, span);
	struct gp_comparison comparison = {
		.before = {.runs = &run, .run_count = 1},
		.after = {.runs = &run, .run_count = 1},
		.gates = &(struct gp_gate){.figure = "frame_ms"},
		.gate_count = 1,
	};
	if (!gp_comparison_init(&comparison) || comparison.failed) {
		abort();
	}
	gp_comparison_print(&comparison, out);
	gp_comparison_print_json(&comparison, out);
	gp_comparison_print_markdown(&comparison, out);
	gp_comparison_write_html(&comparison, out);
	gp_comparison_finish(&comparison);
	gp_run_finish(&run);

	struct gp_export job = {
		.request = &GP_SPAN_REQUEST_ALL, .span = *span, .out = out};
	gp_export_perfetto(&job);
	gp_export_mangohud(&job);
	gp_export_presentmon(&job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	char *text = memcpy(malloc(size + 1), data, size);
	FILE *in = fmemopen(text, size, "r");
	FILE *out = fopen("/dev/null", "we");
	struct gp_capture *capture = gp_capture_read(in, "log");
	struct gp_span span;
	if (capture && gp_span_select(&span, capture, &GP_SPAN_REQUEST_ALL)) {
		use(&span, out);
	}
	gp_capture_destroy(capture);
	fclose(out);
	fclose(in);
	free(text);
	return 0;
}
