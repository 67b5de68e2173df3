#include <math.h>
#include <stdlib.h>

#include "cli/common/json.h"
#include "cli/common/terminal.h"

struct json_object *gp_json_text(const char *text) {
	if (!text) {
		return NULL;
	}
	char *valid = gp_text_to_utf8(text);
	struct json_object *string = json_object_new_string(valid);
	free(valid);
	return string;
}

struct json_object *gp_json_real(double value) {
	if (!isfinite(value)) {
		return NULL;
	}
	char text[32];
	snprintf(text, sizeof(text), "%.15g", value);
	return json_object_new_double_s(value, text);
}

void gp_json_set_text(
	struct json_object *object, const char *key, const char *text) {
	json_object_object_add(object, key, gp_json_text(text));
}

void gp_json_set_real(
	struct json_object *object, const char *key, double value) {
	json_object_object_add(object, key, gp_json_real(value));
}

void gp_json_set_count(
	struct json_object *object, const char *key, uint64_t count) {
	json_object_object_add(object, key, json_object_new_uint64(count));
}

void gp_json_set_flag(struct json_object *object, const char *key, bool flag) {
	json_object_object_add(object, key, json_object_new_boolean(flag));
}

struct json_object *gp_json_add_object(
	struct json_object *object, const char *key) {
	struct json_object *member = json_object_new_object();
	json_object_object_add(object, key, member);
	return member;
}

struct json_object *gp_json_add_array(
	struct json_object *object, const char *key) {
	struct json_object *member = json_object_new_array();
	json_object_object_add(object, key, member);
	return member;
}

struct json_object *gp_json_append_object(struct json_object *array) {
	struct json_object *element = json_object_new_object();
	json_object_array_add(array, element);
	return element;
}

void gp_json_print(FILE *out, struct json_object *root) {
	gp_print_json_text(out,
		json_object_to_json_string_ext(root,
			JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
				JSON_C_TO_STRING_NOSLASHESCAPE));
	fputc('\n', out);
	json_object_put(root);
}
