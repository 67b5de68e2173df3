#include <string.h>

#include "tests/pitfalls/checks.h"

/* The stand-in driver makes no calls of its own that could hide ours. */
static char *trace(const char *preload) {
	struct run strace = run((struct launch){LIST("strace", "-f", "-c", "-U",
		"name", "-o", "calls", "-E", format("LD_PRELOAD=%s", preload),
		BUILD_DIR "/tests/fakegl/fake-game", "50")});
	cr_assert_eq(strace.status, 0, "%s", strace.err);
	return read_file("calls");
}

Test(sandboxes, the_manual_lists_every_system_call, .disabled = SANITIZED) {
	const char *manual = read_file(SOURCE_DIR "/docs/compatibility.md");
	const char *alone = trace("");
	char *profiled = trace(SHIM);
	take_log(50);
	cr_assert(strstr(profiled, "\ngetrusage"), "%s", profiled);
	cr_assert(!strstr(alone, "\ngetrusage"), "%s", alone);
	/* The first line is the table's heading. */
	for (char *name = strtok(strchr(profiled, '\n'), " -\n"); name;
		name = strtok(NULL, " -\n")) {
		cr_expect(strstr(alone, format("\n%s\n", name)) ||
				strstr(manual, format("`%s`", name)),
			"the manual lacks %s", name);
	}
}
