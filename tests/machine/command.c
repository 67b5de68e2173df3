#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include "tests/machine/command.h"

struct json_object *parse(const char *text) {
	struct json_object *root = json_tokener_parse(text);
	cr_assert(root, "not JSON:\n%s", text);
	return root;
}

struct json_object *run_json(struct launch launch) {
	struct run ended = run(launch);
	cr_assert_eq(ended.status, 0, "status %d:\n%s%s", ended.status,
		ended.out, ended.err);
	return parse(ended.out);
}

struct json_object *member(struct json_object *root, const char *pointer) {
	struct json_object *found = NULL;
	cr_assert_eq(json_pointer_get(root, pointer, &found), 0, "no %s in %s",
		pointer, json_object_to_json_string(root));
	return found;
}

const char *text_at(struct json_object *root, const char *pointer) {
	struct json_object *found = member(root, pointer);
	return found ? json_object_get_string(found) : "null";
}

double number_at(struct json_object *root, const char *pointer) {
	return json_object_get_double(member(root, pointer));
}

struct json_object *named(struct json_object *array, const char *name) {
	for (size_t i = 0; i < json_object_array_length(array); i++) {
		struct json_object *element =
			json_object_array_get_idx(array, i);
		if (strcmp(text_at(element, "/name"), name) == 0) {
			return element;
		}
	}
	return NULL;
}

const char *without_libraries(const char *const *names) {
	/* The loader stops at the first file of the name, sound or not. */
	for (; *names; names++) {
		write_file(*names, "");
	}
	return format("LD_LIBRARY_PATH=%s", scratch());
}

const char *with_faulty_driver_as(const char *name) {
	const char *setting = without_libraries(LIST(NULL));
	cr_assert_eq(
		symlink(BUILD_DIR "/tests/machine/libfaulty-driver.so", name),
		0);
	return setting;
}

char *value_after(const char *text, const char *label) {
	const char *start = strstr(text, label);
	cr_assert(start, "no '%s' in:\n%s", label, text);
	start += strlen(label);
	start += strspn(start, " ");
	return strndup(start, strcspn(start, "\n"));
}
