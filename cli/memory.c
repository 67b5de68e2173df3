#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/memory.h"
#include "util/log.h"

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

char *gp_format(const char *format, ...) {
	char *text;
	va_list arguments;
	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return checked(length < 0 ? NULL : text);
}
