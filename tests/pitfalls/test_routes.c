#include <string.h>

#include "tests/pitfalls/checks.h"

#define DRIVER .preload = FIXTURE("libdriver.so")

Test(routes, linked_to_libgl) {
	expect_exact_log(
		(struct launch){LIST(FIXTURE("linked"), "linked")}, 20);
}

Test(routes, linked_to_libglx_and_libopengl) {
	expect_exact_log(
		(struct launch){LIST(FIXTURE("linked-glvnd"), "linked")}, 20);
}

Test(routes, looked_up_at_run_time) {
	for (const char *const *route =
			LIST("local", "global", "next", "proc-address");
		*route; route++) {
		expect_exact_log(
			(struct launch){LIST(FIXTURE("unlinked"), *route)}, 20);
	}
}

Test(routes, unloaded_and_loaded_again) {
	struct run game = expect_exact_log(
		(struct launch){LIST(FIXTURE("unlinked"), "reload")}, 140);
	cr_assert_str_empty(game.err);
}

/* A sanitizer's dlopen refuses RTLD_DEEPBIND, and loses the RUNPATH. */
static void expect_plugin(
	const char *file, const char *flag, const char *route) {
	struct run game = expect_exact_log(
		(struct launch){LIST(FIXTURE("host"), file, flag, route)}, 20);
	cr_assert_str_eq(
		game.out, strcmp(flag, "deep") == 0 ? "plug-in\n" : "host\n");
}

Test(routes, private_plugin, .disabled = SANITIZED) {
	expect_plugin("libplugin.so", "local", "linked");
	expect_plugin("libplugin.so", "local", "default");
}

Test(routes, deep_bound_plugin_linked_to_gl, .disabled = SANITIZED) {
	expect_plugin("libplugin.so", "deep", "linked");
	expect_plugin("$ORIGIN/libplugin-now.so", "deep", "linked");
	expect_plugin(FIXTURE("libplugin-now.so"), "deep", "linked");
}

Test(routes, deep_bound_plugin_that_looks_gl_up, .disabled = SANITIZED) {
	expect_plugin("libplugin.so", "deep", "default");
	expect_plugin("libplugin-now.so", "deep", "proc-address");
}

Test(routes, swap_with_damage) {
	expect_exact_log((struct launch){HABIT("damage", "egl")}, 10);
}

Test(routes, swap_with_damage_that_calls_the_plain_swap) {
	expect_exact_log(
		(struct launch){HABIT("nested-damage", "egl"), DRIVER}, 10);
}

Test(routes, oml_swap_counts_once_and_not_when_refused) {
	expect_exact_log(
		(struct launch){HABIT("timed-swap", "glx"), DRIVER}, 10);
}

Test(routes, swaps_that_never_return_get_no_row) {
	run_profiled(
		(struct launch){HABIT("jumps-out-of-swaps", "glx"), DRIVER});
	/* The sixth may be taken for one that the last was passing on. */
	struct table log = table_read("log.csv");
	cr_assert(log.rows == 9 || log.rows == 10, "%zu rows", log.rows);
	cr_expect_str_eq(table_text(&log, log.rows - 1, "vertices"), "30");
}

Test(routes, lookups_answer_as_without_the_shim, .disabled = SANITIZED) {
	const char *answers =
		expect_same_output((struct launch){LIST(FIXTURE("lookups")),
			.preload = FIXTURE("libneighbour.so")});
	cr_assert(
		strstr(answers, "with no GL\ndefault glXSwapBuffers: missing"));
	cr_assert(strstr(
		answers, "with a global GL\ndefault glXSwapBuffers: found"));
	cr_assert(strstr(answers,
		"neighbour: nothing\nby RUNPATH: found\nby $ORIGIN: found"));
}

Test(routes, variables_named_like_hooks_stay_variables) {
	const char *expected = "started empty 1, loaded 1, found 1\n";
	struct launch linked = {LIST(FIXTURE("ported"))};
	cr_expect_str_eq(expect_same_output(linked), expected);
	cr_expect_str_empty(run_profiled(linked).err);
	cr_expect_str_eq(
		expect_same_output((struct launch){
			LIST(FIXTURE("ported-late"), FIXTURE("libengine.so"))}),
		expected);
}
