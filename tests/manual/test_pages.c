#include <ctype.h>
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
		/* On a busy machine, a gate or a check may give status 1. */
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

/* In this order, since later pages read the log that the first one records. */
Test(pages, the_commands_of_the_reference_run) {
	for (const char *const *page = LIST("usage", "games", "overlay", "live",
		     "reports", "compare", "other-tools", "json", "hitches",
		     "culprits", "passes", "drivers", "log-format");
		*page; page++) {
		run_commands(format(SOURCE_DIR "/docs/%s.md", *page), 1);
	}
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

/* As GitHub makes it: lower case, hyphens for spaces, no punctuation. */
static char *anchor_of(const char *heading) {
	heading += strspn(heading, "# ");
	char *anchor = format("#%.*s", (int)strcspn(heading, "\n"), heading);
	char *end = anchor + 1;
	for (const char *at = end; *at; at++) {
		unsigned char letter = (unsigned char)*at;
		if (isalnum(letter) || strchr(" -_", letter)) {
			*end++ = (char)(letter == ' ' ? '-' : tolower(letter));
		}
	}
	*end = '\0';
	return anchor;
}

static bool has_heading(const char *page, const char *anchor) {
	for (const char *at = strstr(read_file(page), "\n#"); at;
		at = strstr(at + 1, "\n#")) {
		if (strcmp(anchor_of(at + 1), anchor) == 0) {
			return true;
		}
	}
	return false;
}

static bool leads_somewhere(const char *page, const char *link) {
	int length = (int)strcspn(link, "#");
	const char *path = length == 0
		? page
		: format("%s/%.*s", dirname(format("%s", page)), length, link);
	return file_exists(path) &&
		(link[length] == '\0' || has_heading(path, link + length));
}

Test(pages, links_lead_to_files_and_headings) {
	glob_t pages;
	cr_assert_eq(
		glob(SOURCE_DIR "/{.,docs}/*.md", GLOB_BRACE, NULL, &pages), 0);
	for (size_t i = 0; i < pages.gl_pathc; i++) {
		const char *page = pages.gl_pathv[i];
		for (const char *at = strstr(read_file(page), "]("); at;
			at = strstr(at + 1, "](")) {
			const char *link = format(
				"%.*s", (int)strcspn(at + 2, ")"), at + 2);
			cr_expect(strstr(link, "://") ||
					leads_somewhere(page, link),
				"%s: %s", page, link);
		}
	}
}
