#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/format.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/export/csv.h"
#include "counters/util/log.h"
#include "counters/util/number.h"

/* These formats' readers know no quoting, and spreadsheets open them too. */
void gp_export_text(FILE *out, const char *text) {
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

void gp_export_number(FILE *out, double value, const char *unknown) {
	char text[GP_NUMBER_MAX + 1];
	fputc(',', out);
	if (isfinite(value)) {
		*gp_put_real(text, value) = '\0';
	}
	fputs(isfinite(value) ? text : unknown, out);
}

void gp_export_say_which_surface(const struct gp_export *job) {
	const struct gp_capture *capture = job->span.capture;
	if (capture->surface_count > capture->timeline_surface_count &&
		!job->request->has_surface) {
		gp_log("exported surface %" PRIu64
		       "%s, of %zu; --surface picks another",
			job->span.surface->id,
			capture->timeline_surface_count > 1
				? " and those before and after it"
				: "",
			capture->surface_count);
	}
}

struct gp_mark_column gp_mark_column_of(const struct gp_span *span) {
	struct gp_mark_column column = {span, .last_row = span->count - 1};
	for (size_t i = 0; i < span->capture->mark_count; i++) {
		column.present |=
			gp_span_has_mark(span, &span->capture->marks[i]);
	}
	const double *frame_ms = gp_span_frame_ms(span);
	while (column.last_row > 0 && !(frame_ms[column.last_row] > 0)) {
		column.last_row--;
	}
	return column;
}

void gp_mark_column_end_header(const struct gp_mark_column *column, FILE *out) {
	fputs(column->present ? "," GP_MARK_HEADING "\n" : "\n", out);
}

void gp_mark_column_end_row(
	struct gp_mark_column *column, size_t row, FILE *out) {
	const struct gp_span *span = column->span;
	double until_s =
		row == column->last_row ? INFINITY : gp_span_time_s(span)[row];
	const char *separator = "";
	fputs(column->present ? "," : "", out);
	for (; column->next < span->capture->mark_count; column->next++) {
		const struct gp_capture_mark *mark =
			&span->capture->marks[column->next];
		if (mark->time_s > until_s) {
			break;
		}
		if (gp_span_has_mark(span, mark)) {
			fputs(separator, out);
			gp_export_text(out, mark->label);
			separator = " | ";
		}
	}
	fputc('\n', out);
}
