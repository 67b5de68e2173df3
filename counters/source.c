#include <stdarg.h>
#include <stdio.h>

#include "counters/source.h"

void gp_status_set(struct gp_status *status, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(status->text, sizeof(status->text), format, arguments);
	va_end(arguments);
}
