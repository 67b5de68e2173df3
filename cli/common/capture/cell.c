#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/common/capture/cell.h"

static bool read_any_number(const char *text, double *value) {
	char copy[128];
	size_t length = strspn(text, "0123456789.,eE+-");
	if (text[length] != '\0' || length >= sizeof(copy)) {
		return false;
	}
	memcpy(copy, text, length + 1);
	char *comma = strchr(copy, ',');
	if (comma) {
		*comma = '.';
	}
	char *end;
	*value = strtod(copy, &end);
	return end != copy && *end == '\0' && isfinite(*value);
}

bool gp_cell_number(const char *text, double *value, char *mark) {
	*mark = text[strcspn(text, ".,")];
	const char *end = gp_cell_scan(text, *mark, value);
	return (end != text && *end == '\0') || read_any_number(text, value);
}

bool gp_cell_date(const char *text, double *seconds) {
	struct tm date = {0};
	const char *rest = strptime(text, "%Y-%m-%d %H:%M:", &date);
	char mark;
	if (!rest || !gp_cell_number(rest, seconds, &mark)) {
		return false;
	}
	*seconds += (double)timegm(&date);
	return true;
}
