#include <json-c/json_visit.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/doctor/privacy.h"
#include "counters/util/array.h"

#define DELIMITERS " \t'\"`()[]<>=:;,"

static bool is_system_path(const char *path) {
	static const char *const folders[] = {"/dev/", "/etc/", "/lib/",
		"/lib64/", "/proc/", "/sys/", "/usr/"};
	for (size_t i = 0; i < GP_LENGTH(folders); i++) {
		if (strncmp(path, folders[i], strlen(folders[i])) == 0) {
			return true;
		}
	}
	return false;
}

/* A home folder may have spaces in it, and is named after its owner. */
static size_t home_length(const char *path) {
	const char *home = getenv("HOME");
	size_t length = home ? strlen(home) : 0;
	return length > 1 && strncmp(path, home, length) == 0 ? length : 0;
}

static char *shorten_paths(const char *text) {
	char *out = gp_format("%s", "");
	while (*text != '\0') {
		size_t home = home_length(text);
		size_t length = home + strcspn(text + home, DELIMITERS);
		const char *name =
			memrchr(text + 1, '/', length - (length > 0));
		const char *kept = text;
		if (text[0] == '/' &&
			(home > 0 || (name && !is_system_path(text)))) {
			gp_append(&out, "...");
			kept = name && name >= text + home ? name
							   : text + length;
		}
		text += length + strspn(text + length, DELIMITERS);
		gp_append(&out, "%.*s", (int)(text - kept), kept);
	}
	return out;
}

/* NOLINTBEGIN(readability-non-const-parameter): json-c sets the type */
static int visit(struct json_object *value, int flags,
	struct json_object *parent, const char *key, size_t *index,
	void *data) {
	if (json_object_is_type(value, json_type_string)) {
		char *text = shorten_paths(json_object_get_string(value));
		json_object_set_string(value, text);
		free(text);
	}
	return JSON_C_VISIT_RETURN_CONTINUE;
}
/* NOLINTEND(readability-non-const-parameter) */

void gp_hide_private_paths(struct json_object *root) {
	json_c_visit(root, 0, visit, NULL);
}
