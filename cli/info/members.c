#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/info/members.h"

static void set_from_list(struct json_object *object, const char *key,
	const char *format, va_list arguments) {
	char text[1024];
	vsnprintf(text, sizeof(text), format, arguments);
	gp_json_set_text(object, key, text);
}

void gp_set_formatted(
	struct json_object *object, const char *key, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	set_from_list(object, key, format, arguments);
	va_end(arguments);
}

void gp_set_status(
	struct json_object *object, bool available, const char *format, ...) {
	gp_json_set_flag(object, "available", available);
	va_list arguments;
	va_start(arguments, format);
	set_from_list(object, "status", format, arguments);
	va_end(arguments);
}

void gp_set_words(
	struct json_object *object, const char *key, const char *text) {
	struct json_object *words = gp_json_add_array(object, key);
	char *copy = gp_format("%s", text ? text : ""), *rest = NULL;
	for (char *word = strtok_r(copy, " ", &rest); word;
		word = strtok_r(NULL, " ", &rest)) {
		json_object_array_add(words, gp_json_text(word));
	}
	free(copy);
}
