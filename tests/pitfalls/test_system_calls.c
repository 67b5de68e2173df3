#include <stdlib.h>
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

/* Each opening takes the descriptor that the game is about to get. */
Test(descriptors, threads_are_not_listed_and_named_anew_each_second,
	.disabled = SANITIZED) {
	struct run strace = run((struct launch){
		.argv = LIST("strace", "-f", "-e", "trace=openat", "-o",
			"calls", "-E", "LD_PRELOAD=" SHIM,
			BUILD_DIR "/tests/fakegl/fake-game", "6", "pause@3",
			"pause@5")});
	cr_assert_eq(strace.status, 0, "%s", strace.err);
	const char *calls = read_file("calls");
	cr_expect_eq(occurrences(calls, "\"/proc/self/task\""), 1, "%s", calls);
	size_t looks = occurrences(calls, format("task/%d/comm", atoi(calls)));
	cr_expect(looks == 1 || looks == 2, "%s", calls);
}
