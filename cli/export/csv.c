#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/export/csv.h"
#include "cli/memory.h"
#include "cli/terminal.h"
#include "util/log.h"
#include "util/number.h"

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

void gp_export_say_what_is_left_out(const struct gp_export *job) {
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
