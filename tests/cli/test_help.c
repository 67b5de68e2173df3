/* --help, the man page and bash's completion tell of the same options. */
#include "counters/counter.h"
#include "tests/support/outcome.h"

#define MAN_PAGE SOURCE_DIR "/docs/man/gpuprof.1.scd"

static const char *const options[][2] = {
	{"run", "--output --counters --passes --overlay --hold --keep --delay --duration --save-shaders --no-stacks --sync"},
	{"list", "--json --device"},
	{"info", "--json --device"},
	{"doctor", "--output --json --no-cost --device"},
	{"top", "--pid --once --csv"},
	{"start", "--pid"},
	{"stop", "--pid"},
	{"mark", "--pid"},
	{"overlay", "--pid"},
	{"report",
		"--all --json --markdown --html --symbols --from --until --surface"},
	{"compare",
		"--vs --fail-above --json --markdown --html --from --until --surface"},
	{"export", "--to --output --symbols --from --until --surface"},
};

#define COMMAND_COUNT (sizeof(options) / sizeof(*options))

/* What bash offers for the last of these words, with spaces between. */
static const char *completions(const char *words) {
	const char *script = format(
		". '" SOURCE_DIR "/cli/completion.bash'; COMP_WORDS=('" GPUPROF
		"' %s);"
		"COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
		"_gpuprof \"${COMP_WORDS[0]}\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\";"
		"printf %%s \"${COMPREPLY[*]}\"",
		words);
	return run((struct launch){LIST("bash", "-c", script)}).out;
}

Test(help, completion_offers_each_commands_own_options) {
	const char *names = "--help --version";
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		cr_expect_str_eq(completions(format("%s --", options[i][0])),
			format("--help %s", options[i][1]));
		names = format("%s %s", names, options[i][0]);
	}
	cr_expect_str_eq(completions("''"), names);
}

Test(help, completion_offers_values) {
	cr_expect_str_eq(completions("export --to p"), "perfetto presentmon");
	cr_expect_str_eq(
		completions("run -c light,draw_ca"), "light,draw_calls");
	const char *counters = format(" %s ", completions("list ''"));
	for (unsigned preset = 1; gp_preset_name(preset); preset <<= 1) {
		EXPECT_IN(counters, format(" %s ", gp_preset_name(preset)));
	}
	/* What follows the program is the program's own. */
	cr_expect_str_empty(completions("run -- ./game --o"));
	cr_expect_str_empty(completions("run -- ./game -c d"));
}

Test(help, each_option_is_taken_and_is_in_the_man_page) {
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		const char *command = options[i][0];
		char *entry =
			strstr(read_file(MAN_PAGE), format("\n*%s* ", command));
		cr_assert(entry, "%s", command);
		*strchr(entry + 1, '\n') = '\0';
		for (char *rest = strdup(options[i][1]); rest;) {
			const char *option = strsep(&rest, " ");
			EXPECT_IN(entry, format("*%s*", option));
			const char *said =
				COMMAND(command, option, "--help", "--help")
					.err;
			cr_expect_null(
				strstr(said, "unknown option"), "%s", said);
		}
	}
}

Test(help, takes_a_commands_name) {
	EXPECT_IN(COMMAND("help", "compare").out, "usage: gpuprof compare");
	expect_refusal(COMMAND("help", "reprot"), "unknown command 'reprot'");
}
