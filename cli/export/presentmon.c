#include <inttypes.h>

#include "cli/export/csv.h"
#include "cli/progress.h"
#include "util/array.h"

/* The header of PresentMon 1.6, which is the one that CapFrameX accepts. */
void gp_export_presentmon(const struct gp_export *job) {
	const struct gp_span *span = &job->span;
	const char *program = gp_span_program(span);
	const double *time_s = gp_span_values(span, GP_COLUMN_TIME_S);
	const double *busy_ms = gp_span_find(span, "gpu_busy_ms");
	const double *frame_ms = gp_span_values(span, GP_COLUMN_FRAME_MS);
	const double *const timings[] = {frame_ms,
		gp_span_find(span, "MsBetweenDisplayChange"),
		gp_span_find(span, "swap_ms"),
		gp_span_find(span, "gpu_latency_ms"),
		gp_span_find(span, "MsUntilDisplayed"), busy_ms};
	size_t timing_count = GP_LENGTH(timings) - !busy_ms;
	const double *dropped = gp_span_find(span, "Dropped");
	fprintf(job->out,
		"Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags,"
		"AllowsTearing,PresentMode,Dropped,TimeInSeconds,MsBetweenPresents,"
		"MsBetweenDisplayChange,MsInPresentAPI,MsUntilRenderComplete,"
		"MsUntilDisplayed%s\n",
		busy_ms ? ",msGPUActive" : "");
	struct gp_progress progress = gp_progress_start("writing", span->count);
	for (size_t row = 0; row < span->count; row++) {
		if (isnan(frame_ms[row])) {
			continue;
		}
		gp_export_text(job->out, program ? program : "unknown");
		fprintf(job->out,
			",%" PRIu64 ",0x%016" PRIX64
			",Other,-1,0,0,Other,%d,%.6f",
			span->capture->pid, span->surface->id,
			dropped && dropped[row] > 0, time_s[row]);
		for (size_t i = 0; i < timing_count; i++) {
			gp_export_number(job->out,
				timings[i] ? timings[i][row] : NAN, "NA");
		}
		fputc('\n', job->out);
		gp_progress_update(&progress, row);
	}
	gp_progress_clear(&progress);
	gp_export_say_what_is_left_out(job);
}
