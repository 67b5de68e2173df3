#include <stdbool.h>
#include <string.h>

#include "cli/common/terminal.h"
#include "cli/info/describe.h"

#define INDENT 2

static void print_members(FILE *out, struct json_object *object, int indent,
	bool brief, const char *heading_key);

static void print_key(FILE *out, const char *key, int indent) {
	fprintf(out, "%*s", indent, "");
	for (; *key != '\0'; key++) {
		fputc(*key == '_' ? ' ' : *key, out);
	}
	fputc(':', out);
}

static void print_value(FILE *out, struct json_object *value) {
	fputc(' ', out);
	gp_print_text(out, json_object_get_string(value));
}

/* Ends a heading's line with the object's status, if it has one. */
static void print_status(FILE *out, struct json_object *object) {
	struct json_object *status = json_object_object_get(object, "status");
	if (status) {
		bool available = json_object_get_boolean(
			json_object_object_get(object, "available"));
		fputs(available ? "" : " unavailable:", out);
		print_value(out, status);
	}
	fputc('\n', out);
}

static void print_words(
	FILE *out, struct json_object *words, int indent, int column) {
	for (size_t i = 0; i < json_object_array_length(words); i++) {
		struct json_object *word = json_object_array_get_idx(words, i);
		column = gp_print_word(
			out, json_object_get_string(word), column, indent);
	}
	fputc('\n', out);
}

/* An element of a list is headed by its first member. */
static void print_element(FILE *out, struct json_object *element, int indent) {
	struct json_object_iterator first = json_object_iter_begin(element);
	struct json_object *name = json_object_iter_peek_value(&first);
	fprintf(out, "%*s", indent, "");
	gp_print_text(out, name ? json_object_get_string(name) : "?");
	fputc(':', out);
	print_status(out, element);
	print_members(out, element, indent + INDENT, false,
		json_object_iter_peek_name(&first));
}

static void print_list(FILE *out, const char *key, struct json_object *list,
	int indent, bool brief) {
	size_t length = json_object_array_length(list);
	if (length == 0) {
		return;
	}
	print_key(out, key, indent);
	if (json_object_is_type(
		    json_object_array_get_idx(list, 0), json_type_object)) {
		fputc('\n', out);
		for (size_t i = 0; i < length; i++) {
			print_element(out, json_object_array_get_idx(list, i),
				indent + INDENT);
		}
	} else if (brief && strcmp(key, "extensions") == 0) {
		fprintf(out, " %zu (--json lists them)\n", length);
	} else {
		print_words(out, list, indent + INDENT,
			indent + (int)strlen(key) + 1);
	}
}

/* `brief` counts extensions instead of listing them: GL has hundreds. */
static void print_members(FILE *out, struct json_object *object, int indent,
	bool brief, const char *heading_key) {
	json_object_object_foreach (object, key, value) {
		if (!value || strcmp(key, heading_key) == 0 ||
			strcmp(key, "available") == 0 ||
			strcmp(key, "status") == 0) {
			continue;
		}
		if (json_object_is_type(value, json_type_array)) {
			print_list(out, key, value, indent, brief);
			continue;
		}
		print_key(out, key, indent);
		if (json_object_is_type(value, json_type_object)) {
			print_status(out, value);
			print_members(out, value, indent + INDENT, true, "");
		} else {
			print_value(out, value);
			fputc('\n', out);
		}
	}
}

void gp_print_description(FILE *out, struct json_object *description) {
	print_members(out, description, 0, false, "");
}
