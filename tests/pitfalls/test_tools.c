#include <glob.h>
#include <stdio.h>

#include "tests/pitfalls/checks.h"

#define TOOL FIXTURE("libtool.so")

static const char *installed(const char *pattern) {
	glob_t found;
	cr_assert(glob(pattern, 0, NULL, &found) == 0, "%s is not installed",
		pattern);
	return found.gl_pathv[found.gl_pathc - 1];
}

static struct run play(const char *first, const char *second, const char *game,
	const char *route) {
	struct run ended = run((struct launch){
		LIST(game, route),
		LIST("TRACE_FILE=game.trace", "MANGOHUD_CONFIG=output_folder=.",
			"MANGOHUD_DLSYM=1"),
		format("%s:%s", first, second),
	});
	cr_assert_eq(
		ended.status, 0, "status %d:\n%s", ended.status, ended.err);
	return ended;
}

static void expect_both_see_all(const char *game, const char *route) {
	for (int order = 0; order < 2; order++) {
		struct run ended = play(
			order ? TOOL : SHIM, order ? SHIM : TOOL, game, route);
		cr_assert_str_eq(ended.out, "the tool saw 20 swaps\n");
		struct table log = take_log(20);
		expect_vertices(&log, "");
	}
}

Test(tools, interposer_in_both_orders) {
	expect_both_see_all(FIXTURE("linked"), "linked");
}

Test(tools, interposer_in_both_orders_with_gl_loaded_late) {
	expect_both_see_all(FIXTURE("unlinked"), "global");
}

static void expect_traced(const char *game, const char *route) {
	const char *apitrace =
		installed("/usr/lib/*/apitrace/wrappers/glxtrace.so");
	for (int order = 0; order < 2; order++) {
		play(order ? apitrace : SHIM, order ? SHIM : apitrace, game,
			route);
		take_log(20);
		struct run dump = run((struct launch){
			LIST("apitrace", "dump", "game.trace")});
		cr_assert_eq(occurrences(dump.out, " glXSwapBuffers("), 20);
		remove("game.trace");
	}
}

Test(tools, apitrace_in_both_orders) {
	expect_traced(FIXTURE("linked"), "linked");
}

Test(tools, apitrace_in_both_orders_with_gl_loaded_late) {
	expect_traced(FIXTURE("unlinked"), "proc-address");
}

static void expect_mangohud(const char *game, const char *route) {
	const char *mangohud = format("%s:%s",
		installed("/usr/lib/*/mangohud/libMangoHud_dlsym.so"),
		installed("/usr/lib/*/mangohud/libMangoHud.so"));
	play(SHIM, mangohud, game, route);
	take_log(20);
	/* When it is first, MangoHud may hide the swap from what follows it. */
	play(mangohud, SHIM, game, route);
	if (file_exists("log.csv")) {
		take_log(20);
	}
}

/* MangoHud's dlsym crashes any sanitized program. */
Test(tools, mangohud_in_both_orders, .disabled = SANITIZED) {
	expect_mangohud(FIXTURE("linked"), "linked");
}

Test(tools, mangohud_in_both_orders_with_gl_loaded_late,
	.disabled = SANITIZED) {
	expect_mangohud(FIXTURE("unlinked"), "proc-address");
}

#define TRANSLATOR .preload = FIXTURE("libtranslator.so")

Test(tools, glx_carried_out_with_egl) {
	expect_exact_log(
		(struct launch){LIST(FIXTURE("unlinked"), "local"), TRANSLATOR},
		20);
}

Test(tools, context_reborn_at_the_same_address) {
	expect_exact_log((struct launch){LIST(FIXTURE("unlinked"), "reopen"),
				 TRANSLATOR},
		40);
}
