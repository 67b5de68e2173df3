#include <stdarg.h>
#include <stdio.h>

#include "counters/source.h"

void gp_status_set(struct gp_status *status, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(status->text, sizeof(status->text), format, arguments);
	va_end(arguments);
}

bool gp_can_cut(const struct gp_counter *counter) {
	const struct gp_source_impl *impl = counter->source->impl;
	return impl->cut && (!impl->can_cut || impl->can_cut(counter));
}

void gp_sum_passes(struct gp_frame *frame, size_t cell) {
	struct gp_value sum = {0};
	for (const struct gp_frame *pass = frame->next_pass; pass;
		pass = pass->next_pass) {
		struct gp_value part = gp_frame_get(pass, cell);
		if (part.kind == GP_VALUE_ABSENT) {
			return;
		}
		sum = part.kind == GP_VALUE_REAL
			? gp_value_real(sum.real + part.real)
			: gp_value_count(sum.count + part.count);
	}
	gp_frame_set(frame, cell, sum);
}
