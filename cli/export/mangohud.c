#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/format.h"
#include "cli/common/memory.h"
#include "cli/common/progress.h"
#include "cli/export/csv.h"
#include "counters/util/array.h"

/* MangoHud repeats a sensor's last reading in every row. */
struct held_sensor {
	const struct gp_column_rule *rule;
	const struct gp_capture_column *column;
	double reading;
};

/* The rules for reading MangoHud's files, turned round. */
static size_t find_sensors(
	const struct gp_span *span, struct held_sensor *found) {
	size_t count = 0;
	for (size_t i = 0; i < gp_format_mangohud.rule_count; i++) {
		const struct gp_column_rule *rule =
			&gp_format_mangohud.rules[i];
		const struct gp_capture_column *column =
			gp_capture_find(span->capture, gp_rule_name(rule));
		if (column &&
			column - span->capture->columns >= GP_FIRST_COUNTER &&
			strcmp(rule->heading, "fps") != 0) {
			found[count++] = (struct held_sensor){
				.rule = rule, .column = column, .reading = NAN};
		}
	}
	return count;
}

static void take_reading(struct held_sensor *sensor, size_t row) {
	double divisor = sensor->rule->divisor;
	double value = gp_column_at(sensor->column, row);
	if (!isnan(value)) {
		sensor->reading = value * (divisor > 0 ? divisor : 1);
	}
}

static void write_mangohud_header(const struct gp_export *job,
	const struct held_sensor *held, size_t held_count) {
	const struct gp_capture *capture = job->span.capture;
	char ram_kib[24] = "";
	if (capture->ram_bytes > 0) {
		snprintf(ram_kib, sizeof(ram_kib), "%" PRIu64,
			capture->ram_bytes / 1024);
	}
	const char *const machine[] = {capture->system, capture->cpu,
		capture->gpu, ram_kib, capture->kernel, capture->driver};
	fputs("os,cpu,gpu,ram,kernel,driver,cpuscheduler\n", job->out);
	for (size_t i = 0; i < GP_LENGTH(machine); i++) {
		gp_export_text(job->out, machine[i]);
		fputc(',', job->out);
	}
	fputs("\nfps,frametime", job->out);
	for (size_t i = 0; i < held_count; i++) {
		fprintf(job->out, ",%s", held[i].rule->heading);
	}
	fputs(",elapsed", job->out);
}

void gp_export_mangohud(const struct gp_export *job) {
	const struct gp_span *span = &job->span;
	const double *time_s = gp_span_time_s(span);
	const double *frame_ms = gp_span_frame_ms(span);
	struct held_sensor *held =
		gp_alloc(gp_format_mangohud.rule_count, sizeof(*held));
	size_t held_count = find_sensors(span, held);
	write_mangohud_header(job, held, held_count);
	struct gp_mark_column marks = gp_mark_column_of(span);
	gp_mark_column_end_header(&marks, job->out);
	struct gp_progress progress = gp_progress_start("writing", span->count);
	for (size_t row = 0; row < span->count; row++) {
		for (size_t i = 0; i < held_count; i++) {
			take_reading(&held[i], span->first + row);
		}
		if (!(frame_ms[row] > 0)) {
			continue;
		}
		fprintf(job->out, "%.7g", 1000 / frame_ms[row]);
		gp_export_number(job->out, frame_ms[row], "");
		for (size_t i = 0; i < held_count; i++) {
			gp_export_number(job->out, held[i].reading, "");
		}
		fprintf(job->out, ",%.0f", time_s[row] * 1e9);
		gp_mark_column_end_row(&marks, row, job->out);
		gp_progress_update(&progress, row);
	}
	gp_progress_clear(&progress);
	free(held);
	gp_export_say_which_surface(job);
}
