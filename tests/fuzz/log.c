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
	gp_report_print(&report, out);
	gp_json_print(out, gp_report_to_json(&report));
	gp_report_write_html(&report, out);
	gp_report_finish(&report);

	struct gp_comparison comparison;
	gp_comparison_init(&comparison, span, span, 0);
	gp_comparison_print(&comparison, out);
	if (gp_comparison_fails(&comparison)) {
		abort();
	}
	gp_comparison_finish(&comparison);

	struct gp_export job = {&GP_SPAN_REQUEST_ALL, *span, out};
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
