#include "cli/run/summary.h"
#include "cli/common/capture/sidecar.h"
#include "cli/report/report.h"

static bool summarise(const struct gp_capture *capture, FILE *out) {
	const struct gp_capture_surface *surface =
		gp_capture_main_surface(capture);
	if (!surface) {
		return false;
	}
	struct gp_span span =
		gp_span_of_surface(capture, surface, &GP_SPAN_REQUEST_ALL);
	if (!gp_span_has_frame_time(&span)) {
		return false;
	}
	struct gp_report report;
	gp_report_init(&report, &span);
	gp_report_print_short(&report, out);
	gp_report_finish(&report);
	return true;
}

bool gp_report_summary(FILE *log, const char *path, FILE *out) {
	struct gp_capture *capture = gp_capture_read(log, path);
	bool printed = capture && gp_capture_load_sidecar(capture) &&
		summarise(capture, out);
	gp_capture_destroy(capture);
	return printed;
}
