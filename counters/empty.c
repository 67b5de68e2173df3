#include <stdarg.h>
#include <stdio.h>

#include "counters/empty.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

static struct reason {
	_Atomic(const struct gp_source_impl *) source;
	atomic_bool ready;
	struct gp_status why;
} reasons[16];

void gp_explain_empty(
	const struct gp_source_impl *source, const char *format, ...) {
	struct gp_status why = {0};
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(why.text, sizeof(why.text), format, arguments);
	va_end(arguments);
	gp_log("%s", why.text);
	const struct gp_source_impl *found = NULL;
	for (size_t i = 0; i < GP_LENGTH(reasons) && found != source; i++) {
		found = NULL;
		if (atomic_compare_exchange_strong(
			    &reasons[i].source, &found, source)) {
			reasons[i].why = why;
			reasons[i].ready = true;
			return;
		}
	}
}

static const char *own_reason(const struct gp_counter *counter) {
	for (size_t i = 0; counter->source && i < GP_LENGTH(reasons); i++) {
		if (reasons[i].ready &&
			reasons[i].source == counter->source->impl) {
			return reasons[i].why.text;
		}
	}
	return NULL;
}

bool gp_is_explained(const struct gp_counter *counter) {
	return own_reason(counter);
}

const char *gp_why_empty(const struct gp_counter *counter) {
	if (gp_is_explained(counter)) {
		return own_reason(counter);
	}
	if (counter->formula) {
		return "in every frame, an input of the formula was empty or it divided by zero";
	}
	if (counter->attribution != GP_ATTRIBUTION_FRAME) {
		return "the kernel or the driver gave no reading, or a sandbox denied it ('gpuprof doctor' tests each source)";
	}
	return "no frame's result came; the game may make the same queries itself, or draw with another context or thread than the one that swaps ('gpuprof doctor' tests each source)";
}
