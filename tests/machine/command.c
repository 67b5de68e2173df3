#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include "tests/machine/command.h"

struct json_object *run_json(struct launch launch) {
	return json_of(run(launch));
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
