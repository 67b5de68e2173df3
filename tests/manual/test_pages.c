#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/outcome.h"

#define PROMPT "\n    $ "

/* Runs each line that starts with a prompt, in order, on a small game. */
static void run_commands(const char *page, size_t least) {
	write_file(format("%s/game", scratch()),
		"#!/bin/sh\nexec " GAME("triangles") " glx 60 4\n");
	cr_assert_eq(chmod("game", 0700), 0);
	size_t count = 0;
	for (const char *at = strstr(read_file(page), PROMPT); at;
		at = strstr(at + 1, PROMPT), count++) {
		const char *line = at + strlen(PROMPT);
		char *command = strndup(line, strcspn(line, "\n"));
		struct run ran = run((struct launch){
			.argv = LIST("sh", "-c", command),
			.env = LIST(format("PATH=" BUILD_DIR "/cli:%s",
					    getenv("PATH")),
				"LD_LIBRARY_PATH=" BUILD_DIR "/shim"),
		});
		/* A gate or a check may fail on a busy machine, with status 1.
		 */
		bool judges = strstr(command, "--fail-above") ||
			strstr(command, " doctor");
		cr_expect_leq(ran.status, judges, "%s: %s", command, ran.err);
		free(command);
	}
	cr_expect_geq(count, least);
}

Test(pages, the_commands_of_the_readme_run) {
	run_commands(SOURCE_DIR "/README.md", 2);
}

Test(pages, the_commands_of_the_guide_run) {
	run_commands(SOURCE_DIR "/docs/guide.md", 10);
}

Test(pages, the_counter_reference_is_current) {
	struct run ran = run((struct launch){
		.argv = LIST(SOURCE_DIR "/scripts/counter-reference", BUILD_DIR,
			"counters.md")});
	cr_assert_eq(ran.status, 0, "%s", ran.err);
	ran = run((struct launch){
		.argv = LIST("diff", SOURCE_DIR "/docs/counters.md",
			"counters.md")});
	cr_expect_eq(
		ran.status, 0, "run scripts/counter-reference:\n%s", ran.out);
}

Test(pages, links_lead_to_files) {
	glob_t pages;
	cr_assert_eq(
		glob(SOURCE_DIR "/{.,docs}/*.md", GLOB_BRACE, NULL, &pages), 0);
	for (size_t i = 0; i < pages.gl_pathc; i++) {
		const char *page = pages.gl_pathv[i];
		for (const char *at = strstr(read_file(page), "]("); at;
			at = strstr(at + 1, "](")) {
			const char *link = format(
				"%.*s", (int)strcspn(at + 2, "#)"), at + 2);
			const char *path = format(
				"%s/%s", dirname(format("%s", page)), link);
			cr_expect(strstr(link, "://") || file_exists(path),
				"%s: %s", page, link);
		}
	}
}
