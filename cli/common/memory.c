#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/common/command.h"
#include "cli/common/memory.h"
#include "counters/util/log.h"

static void *checked(void *memory) {
	if (!memory) {
		gp_log("out of memory");
		exit(GP_EXIT_USAGE);
	}
	return memory;
}

void *gp_alloc(size_t count, size_t size) {
	return checked(calloc(count > 0 ? count : 1, size));
}

void *gp_resize(void *array, size_t count, size_t size) {
	return checked(reallocarray(array, count > 0 ? count : 1, size));
}

void *gp_make_room(void *array, size_t count, size_t size) {
	bool is_full = (count & (count - 1)) == 0;
	return is_full ? gp_resize(array, count * 2, size) : array;
}

static char *format_list(const char *format, va_list arguments) {
	char *text;
	return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *gp_format(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	char *text = format_list(format, arguments);
	va_end(arguments);
	return text;
}

void gp_append(char **text, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	char *more = format_list(format, arguments);
	va_end(arguments);
	char *joined = gp_format("%s%s", *text ? *text : "", more);
	free(more);
	free(*text);
	*text = joined;
}
