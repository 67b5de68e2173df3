#include <inttypes.h>

#include "cli/common/progress.h"
#include "cli/export/csv.h"

/* That of PresentMon 1.6, which is the one that CapFrameX accepts. */
#define HEADER \
	"Application,ProcessID,SwapChainAddress,Runtime,SyncInterval,PresentFlags," \
	"AllowsTearing,PresentMode,Dropped,TimeInSeconds,MsBetweenPresents," \
	"MsBetweenDisplayChange,MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed"

/* Each but the first two is NULL if the capture lacks it. */
struct columns {
	const double *time_s, *frame_ms;
	const double *dropped, *display_change_ms, *until_displayed_ms;
	const double *swap_ms, *latency_ms, *busy_ms;
};

static struct columns find_columns(const struct gp_span *span) {
	return (struct columns){
		.time_s = gp_span_values(span, GP_COLUMN_TIME_S),
		.frame_ms = gp_span_values(span, GP_COLUMN_FRAME_MS),
		.dropped = gp_span_find(span, "Dropped"),
		.display_change_ms =
			gp_span_find(span, "MsBetweenDisplayChange"),
		.until_displayed_ms = gp_span_find(span, "MsUntilDisplayed"),
		.swap_ms = gp_span_find(span, "swap_ms"),
		.latency_ms = gp_span_find(span, "gpu_latency_ms"),
		.busy_ms = gp_span_find(span, "gpu_busy_ms"),
	};
}

static void write_time(FILE *out, const double *values, size_t row) {
	gp_export_number(out, values ? values[row] : NAN, "NA");
}

static void write_row(const struct gp_export *job,
	const struct columns *columns, size_t row) {
	const struct gp_span *span = &job->span;
	const char *program = gp_span_program(span);
	gp_export_text(job->out, program ? program : "unknown");
	fprintf(job->out,
		",%" PRIu64 ",0x%016" PRIX64 ",Other,-1,0,0,Other,%d,%.6f",
		span->capture->pid, span->surface->id,
		columns->dropped && columns->dropped[row] > 0,
		columns->time_s[row]);
	write_time(job->out, columns->frame_ms, row);
	write_time(job->out, columns->display_change_ms, row);

	size_t swap_row = row + span->capture->swap_ms_was_moved;
	bool in_surface = span->first + swap_row <
		span->surface->first + span->surface->count;
	write_time(job->out, in_surface ? columns->swap_ms : NULL, swap_row);

	write_time(job->out, columns->latency_ms, row);
	write_time(job->out, columns->until_displayed_ms, row);
	if (columns->busy_ms) {
		write_time(job->out, columns->busy_ms, row);
	}
}

void gp_export_presentmon(const struct gp_export *job) {
	const struct gp_span *span = &job->span;
	struct columns columns = find_columns(span);
	fputs(columns.busy_ms ? HEADER ",msGPUActive" : HEADER, job->out);
	struct gp_mark_column marks = gp_mark_column_of(span);
	gp_mark_column_end_header(&marks, job->out);
	struct gp_progress progress = gp_progress_start("writing", span->count);
	for (size_t row = 0; row < span->count; row++) {
		if (!isnan(columns.frame_ms[row])) {
			write_row(job, &columns, row);
			gp_mark_column_end_row(&marks, row, job->out);
		}
		gp_progress_update(&progress, row);
	}
	gp_progress_clear(&progress);
	gp_export_say_which_surface(job);
}
