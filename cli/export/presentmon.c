#include <inttypes.h>

#include "cli/common/progress.h"
#include "cli/export/csv.h"

/* That of PresentMon 1.6, which is the one that CapFrameX accepts. */
#define HEADER \
	"Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags," \
	"AllowsTearing,PresentMode,Dropped,TimeInSeconds,MsBetweenPresents," \
	"MsBetweenDisplayChange,MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed"

/* Each is NULL if the capture lacks it. */
struct columns {
	const struct gp_capture_column *dropped, *display_change_ms;
	const struct gp_capture_column *until_displayed_ms, *swap_ms;
	const struct gp_capture_column *latency_ms, *busy_ms, *span_ms;
};

static struct columns find_columns(const struct gp_capture *capture) {
	const struct gp_capture_column *gpu_ms =
		gp_capture_find_meaning(capture, "gpu_ms");
	return (struct columns){
		.dropped = gp_capture_find(capture, "Dropped"),
		.display_change_ms =
			gp_capture_find(capture, "MsBetweenDisplayChange"),
		.until_displayed_ms =
			gp_capture_find(capture, "MsUntilDisplayed"),
		.swap_ms = gp_capture_find(capture, "swap_ms"),
		.latency_ms = gp_capture_find(capture, "gpu_latency_ms"),
		.busy_ms = gpu_ms ? gpu_ms
				  : gp_capture_find(capture, "gpu_busy_ms"),
		.span_ms = gp_capture_find_meaning(capture, GP_GPU_SPAN_COLUMN),
	};
}

static void write_time(
	FILE *out, const struct gp_capture_column *column, size_t row) {
	gp_export_number(out, gp_column_at(column, row), "NA");
}

/* `row` is the capture's. */
static void write_row(const struct gp_export *job,
	const struct columns *columns, size_t row) {
	const struct gp_span *span = &job->span;
	const char *program = gp_span_program(span);
	gp_export_text(job->out, program ? program : "unknown");
	fprintf(job->out,
		",%" PRIu64 ",0x%016" PRIX64 ",Other,-1,0,0,Other,%d,%.6f",
		span->capture->pid, span->surface->id,
		gp_column_at(columns->dropped, row) > 0,
		gp_capture_time_s(span->capture)[row]);
	write_time(job->out, &span->capture->columns[GP_COLUMN_FRAME_MS], row);
	write_time(job->out, columns->display_change_ms, row);

	/* There, a present call lengthens the next row's frame. */
	bool has_next = row + 1 < span->surface->first + span->surface->count;
	write_time(job->out, has_next ? columns->swap_ms : NULL, row + 1);

	write_time(job->out, columns->latency_ms, row);
	write_time(job->out, columns->until_displayed_ms, row);
	if (columns->busy_ms) {
		write_time(job->out, columns->busy_ms, row);
	}
	if (columns->span_ms) {
		write_time(job->out, columns->span_ms, row);
	}
}

void gp_export_presentmon(const struct gp_export *job) {
	const struct gp_span *span = &job->span;
	struct columns columns = find_columns(span->capture);
	fprintf(job->out, HEADER "%s%s", columns.busy_ms ? ",msGPUActive" : "",
		columns.span_ms ? ",MsGPUTime" : "");
	struct gp_mark_column marks = gp_mark_column_of(span);
	gp_mark_column_end_header(&marks, job->out);
	struct gp_progress progress = gp_progress_start("writing", span->count);
	for (size_t row = 0; row < span->count; row++) {
		if (!isnan(gp_span_frame_ms(span)[row])) {
			write_row(job, &columns, span->first + row);
			gp_mark_column_end_row(&marks, row, job->out);
		}
		gp_progress_update(&progress, row);
	}
	gp_progress_clear(&progress);
	gp_export_say_which_surface(job);
}
