#include <sys/stat.h>

#include "tests/report/commands.h"

Test(sharing, a_report_in_markdown_has_the_figures_and_the_findings) {
	write_game("quake", "boss");
	const char *text = COMMAND("report", "--markdown", "game.csv").out;
	EXPECT_IN(text, "**quake**: 200 frames in 2.3 s\n");
	EXPECT_IN(text,
		"| 85.0 fps | 6.2 fps | 4.8 fps | 10.00 ms | 61.00 ms | 210.0 ms | 3 |\n");
	EXPECT_IN(text, "with 300 ms compiling shaders. For a smoother");
	EXPECT_IN(text, "GPU: Radeon (navi21, LLVM 15). Driver: 4.6 Mesa 22.");
	cr_expect_leq(occurrences(text, "\n"), 16);
	EXPECT_IN(
		COMMAND("report", "--markdown", "--from=2.29", "game.csv").out,
		"from 2.3 s to 3.3 s");
}

Test(sharing, a_comparison_in_markdown_has_the_verdict_and_fails_too) {
	write_file("a.csv", "frame_ms\n10\n10\n");
	write_file("b.csv", "frame_ms\n12\n12\n");
	struct run ran = COMMAND(
		"compare", "--markdown", "--fail-above=5", "a.csv", "b.csv");
	cr_expect_eq(ran.status, 1);
	EXPECT_IN(ran.out,
		"**Slower: the mean time of all frames grew by 20.00%");
	cr_expect_eq(occurrences(ran.out, "allows 5%"), 1);
	EXPECT_IN(ran.out, "\n| frame_ms, p50 | 10 | 12 | +20.0% |\n");
}

Test(sharing, names_stay_text_in_markdown) {
	write_game("[a](b) <i>|*_c_`\n@d", "boss");
	const char *escaped = "\\[a\\](b) \\<i\\>\\|\\*\\_c\\_\\`?@\u2060d";
	EXPECT_IN(COMMAND("report", "--markdown", "game.csv").out, escaped);
	EXPECT_IN(COMMAND("compare", "--markdown", "game.csv", "game.csv").out,
		escaped);
}

Test(sharing, nothing_holds_a_folder_or_the_games_arguments) {
	scratch();
	cr_assert_eq(mkdir("private", 0700), 0);
	const char *log = "private/run.csv", *brief = "private/brief.csv";
	write_file(log, "frame_ms\n10\n10\n10\n10\n");
	write_file(brief, "frame_ms\n10\n");
	write_file("private/run.json",
		"{\"format_version\": 2, \"arguments\": [\"--password=private\"], \"dropped_rows\": 1}");
	const struct run made[] = {
		COMMAND("report", "--markdown", log),
		COMMAND("report", "--html=-", log),
		COMMAND("compare", "--markdown", log, brief),
		COMMAND("compare", "--html=-", log, brief),
		COMMAND("export", "--to=mangohud", "-o-", log),
		COMMAND("export", "--to=presentmon", "-o-", log),
		run((struct launch){LIST("sh", "-c",
			GPUPROF
			" export --to=perfetto -o- private/run.csv | tr -d '\\0'")}),
	};
	for (size_t i = 0; i < sizeof(made) / sizeof(*made); i++) {
		cr_expect_gt(strlen(made[i].out), 100, "%zu", i);
		cr_expect_null(strstr(made[i].out, "private/"), "%zu", i);
		cr_expect_null(strstr(made[i].out, "password="), "%zu", i);
	}
}
