#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/capture/format.h"
#include "cli/export/export.h"
#include "cli/memory.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "util/array.h"
#include "util/log.h"
#include "util/number.h"

/* These formats' readers know no quoting, and spreadsheets open them too. */
static void write_text(FILE *out, const char *text) {
	char *cell = gp_format("%s", text ? text : "");
	for (char *next = cell; (next = strpbrk(next, ",;\""));) {
		*next = ' ';
	}
	const char *start = cell + strspn(cell, " ");
	if (*start != '\0' && strchr("=+-@", *start)) {
		fputc('\'', out);
	}
	gp_print_text(out, start);
	free(cell);
}

static void write_cell(FILE *out, double value, const char *unknown) {
	char text[GP_NUMBER_MAX + 1];
	fputc(',', out);
	if (isfinite(value)) {
		*gp_put_real(text, value) = '\0';
	}
	fputs(isfinite(value) ? text : unknown, out);
}

static void say_what_is_left_out(const struct gp_export *job) {
	const struct gp_capture *capture = job->span.capture;
	if (capture->surface_count > 1 && !job->request->has_surface) {
		gp_log("exported surface %" PRIu64
		       ", one of %zu; --surface picks another",
			job->span.surface->id, capture->surface_count);
	}
	if (capture->mark_count > 0) {
		gp_log("this format has no place for marks; '--to perfetto' keeps them");
	}
}

/* MangoHud repeats a sensor's last reading in every row. */
struct held_sensor {
	const struct gp_column_rule *rule;
	const double *values;
	double reading;
};

/* The rules for reading MangoHud's files, turned round. */
static size_t find_sensors(
	const struct gp_span *span, struct held_sensor *found) {
	size_t count = 0;
	for (size_t i = 0; i < gp_format_mangohud.rule_count; i++) {
		const struct gp_column_rule *rule =
			&gp_format_mangohud.rules[i];
		const struct gp_capture_column *column = gp_capture_find(
			span->capture, rule->name ? rule->name : rule->heading);
		if (column &&
			column - span->capture->columns >= GP_FIRST_COUNTER &&
			strcmp(rule->heading, "fps") != 0) {
			found[count++] = (struct held_sensor){
				rule, column->values + span->first, NAN};
		}
	}
	return count;
}

static void take_reading(struct held_sensor *sensor, size_t row) {
	double divisor = sensor->rule->divisor;
	if (!isnan(sensor->values[row])) {
		sensor->reading =
			sensor->values[row] * (divisor > 0 ? divisor : 1);
	}
}

static void write_mangohud_header(const struct gp_export *job,
	const struct held_sensor *held, size_t held_count) {
	fputs("os,cpu,gpu,ram,kernel,driver,cpuscheduler\n,,", job->out);
	write_text(job->out, job->span.capture->gpu);
	fputs(",,,", job->out);
	write_text(job->out, job->span.capture->driver);
	fputs(",\nfps,frametime", job->out);
	for (size_t i = 0; i < held_count; i++) {
		fprintf(job->out, ",%s", held[i].rule->heading);
	}
	fputs(",elapsed\n", job->out);
}

void gp_export_mangohud(const struct gp_export *job) {
	const struct gp_span *span = &job->span;
	const double *time_s = gp_span_values(span, GP_COLUMN_TIME_S);
	const double *frame_ms = gp_span_values(span, GP_COLUMN_FRAME_MS);
	struct held_sensor *held =
		gp_alloc(gp_format_mangohud.rule_count, sizeof(*held));
	size_t held_count = find_sensors(span, held);
	write_mangohud_header(job, held, held_count);
	struct gp_progress progress = gp_progress_start("writing", span->count);
	for (size_t row = 0; row < span->count; row++) {
		for (size_t i = 0; i < held_count; i++) {
			take_reading(&held[i], row);
		}
		if (!(frame_ms[row] > 0)) {
			continue;
		}
		fprintf(job->out, "%.7g", 1000 / frame_ms[row]);
		write_cell(job->out, frame_ms[row], "");
		for (size_t i = 0; i < held_count; i++) {
			write_cell(job->out, held[i].reading, "");
		}
		fprintf(job->out, ",%.0f\n", time_s[row] * 1e9);
		gp_progress_update(&progress, row);
	}
	gp_progress_clear(&progress);
	free(held);
	say_what_is_left_out(job);
}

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
		write_text(job->out, program ? program : "unknown");
		fprintf(job->out,
			",%" PRIu64 ",0x%016" PRIX64
			",Other,-1,0,0,Other,%d,%.6f",
			span->capture->pid, span->surface->id,
			dropped && dropped[row] > 0, time_s[row]);
		for (size_t i = 0; i < timing_count; i++) {
			write_cell(job->out, timings[i] ? timings[i][row] : NAN,
				"NA");
		}
		fputc('\n', job->out);
		gp_progress_update(&progress, row);
	}
	gp_progress_clear(&progress);
	say_what_is_left_out(job);
}
