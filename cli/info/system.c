#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli/info/sections.h"
#include "counters/system/file.h"

static void add_distribution(struct json_object *out) {
	static const char key[] = "PRETTY_NAME=";
	char text[4096];
	char *name = gp_kernel_read("/etc/os-release", text, sizeof(text))
		? strstr(text, key)
		: NULL;
	if (name) {
		name += strlen(key);
		name += *name == '"';
		name[strcspn(name, "\"\n")] = '\0';
	}
	gp_json_set_text(out, "distribution", name);
}

static bool is_set(const char *variable) {
	const char *value = getenv(variable);
	return value && value[0] != '\0';
}

/* Nothing here names the user or the host: it is pasted in public. */
void gp_describe_system(struct json_object *root, const char *node) {
	struct json_object *out = gp_json_add_object(root, "system");
	add_distribution(out);
	struct utsname system = {0};
	uname(&system);
	gp_json_set_text(out, "kernel", system.release);
	gp_json_set_text(out, "architecture", system.machine);
	char text[256] = "";
	confstr(_CS_GNU_LIBC_VERSION, text, sizeof(text));
	gp_json_set_text(out, "libc", text);
	bool board = gp_kernel_read_line(
		"/proc/device-tree", "model", text, sizeof(text));
	gp_json_set_text(out, "board", board ? text : NULL);
	const char *display = is_set("DISPLAY") ? "x11" : "none";
	gp_json_set_text(out, "display",
		is_set("WAYLAND_DISPLAY") ? "wayland" : display);
}
