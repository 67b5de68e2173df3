#include "cli/run/summary.h"
#include "tests/report/browser.h"
#include "tests/report/pass_game.h"

#define HEADER \
	"frame,surface,pass,kind,width,height,colors,has_depth,label,gpu_ms,draw_calls\n"
#define MARKUP "=</script><img src=x>|*a*, \x1b[2J"
#define MARKUP_CELL "\"'" MARKUP "\""

/* With every run of spaces as one. */
static char *squeezed(const char *text) {
	char *copy = strdup(text), *end = copy;
	for (; *text; text++) {
		if (*text != ' ' || text[1] != ' ') {
			*end++ = *text;
		}
	}
	*end = '\0';
	return copy;
}

static void shell(const char *script) {
	struct run ran =
		run((struct launch){.argv = LIST("sh", "-ec", script)});
	cr_assert_eq(ran.status, 0, "%s", ran.err);
}

Test(passes, the_terminal_folds_guesses_and_gives_overdraw) {
	write_pass_game("x", (struct pass_game){0});
	struct run ran = COMMAND("report", "x.csv");
	cr_expect_str_empty(ran.err);
	EXPECT_IN(squeezed(ran.out),
		"\nGPU time by pass (median of 60 frames) ms share draws\n"
		" depth 2048x2048 (shadow map?) 2.0 10% 212\n"
		" 3 targets + depth 1280x720 (G-buffer?) 4.0 20% 340\n"
		" 4 passes, r8 640x360 1.0 5% 4\n"
		" 10 passes, 640x360 down to 40x22 (bloom?) 3.0 15% 10\n"
		" window 1280x720, 30x overdraw 10.0 50% 30\n");
}

Test(passes, json_is_unfolded_and_in_order) {
	write_pass_game("x",
		(struct pass_game){
			.shadow_every = 4, .label = "scene", .hitch = true});
	struct json_object *report = REPORT("x.csv");
	cr_assert_eq(length_at(report, "/passes"), 17);
	cr_expect_str_eq(text_at(report, "/passes/0/name"), "depth 2048x2048");
	cr_expect_str_eq(text_at(report, "/passes/0/kind"), "depth");
	expect_number(report, "/passes/0/frames", 15);
	cr_expect_str_eq(text_at(report, "/passes/1/name"),
		"scene: 3 targets + depth 1280x720");
	expect_number(report, "/passes/1/width", 1280);
	expect_number(report, "/passes/1/height", 720);
	expect_number(report, "/passes/1/gpu_ms", 4);
	expect_number(report, "/passes/1/draw_calls", 340);
	expect_number(report, "/passes/16/counters/fragment_invocations",
		30 * 1280 * 720);
	/* A quarter of 2 ms, of 18.5 ms. */
	EXPECT_IN(squeezed(COMMAND("report", "x.csv").out),
		"(shadow map?) 2.0 3% 212 25%\n");
}

Test(passes, follow_the_range_and_the_surface) {
	write_file("x.csv",
		"frame,surface,time_s,frame_ms\n1,1,1,10\n1,2,1,10\n2,1,2,10\n2,2,2,10\n3,1,3,10\n");
	write_file("x.passes.csv",
		HEADER
		"1,1,window,window,,,,,,1,1\n1,2,window,window,,,,,,50,1\n2,1,window,window,,,,,,2,1\n"
		"3,1,window,window,,,,,,9,1\n4,1,window,window,,,,,,700,1\n1,3,window,window,,,,,,800,1\n");
	expect_number(REPORT("x.csv"), "/passes/0/gpu_ms", 2);
	expect_number(
		REPORT("--from", "1.5", "x.csv"), "/passes/0/gpu_ms", 5.5);
	expect_number(
		REPORT("--until", "2.5", "x.csv"), "/passes/0/gpu_ms", 1.5);
	expect_number(
		REPORT("--surface", "2", "x.csv"), "/passes/0/gpu_ms", 50);
	cr_expect_eq(
		length_at(REPORT("--surface", "2", "--from", "1.5", "x.csv"),
			"/passes"),
		0);
}

Test(passes, a_table_as_people_save_it_gives_the_same) {
	static const char *const saves[] = {
		"printf '\\357\\273\\277'; sed 's/$/\\r/' clean",
		"echo 'My passes;;'; echo; tr ,. ';,' <clean",
		"tr , '\\t' <clean | sed '1s/.*/\\U&/'",
		"sed 's/[^,]*/\"&\"/g' clean",
		"sed '1s/$/,notes/; 2,$s/$/,see me/' clean; echo Total,,,,,,,,,1200,,,",
		"head -1 clean; tail -n +2 clean | sort -s -t, -k1,1nr",
		"cat clean; printf '300,1,depth 20'",
		"cat clean; printf '300,1,x,color,1,1,1,0,\"a, b'; head -c 100 /dev/zero",
	};
	write_pass_game("x", (struct pass_game){0});
	const char *clean = text_at(REPORT("x.csv"), "/passes");
	EXPECT_IN(clean, "depth 2048x2048");
	shell("cp x.passes.csv clean");
	for (size_t i = 0; i < sizeof(saves) / sizeof(*saves); i++) {
		shell(format("{ %s; } >x.passes.csv", saves[i]));
		cr_expect_str_eq(text_at(REPORT("x.csv"), "/passes"), clean,
			"%s", saves[i]);
	}
}

Test(passes, a_bad_table_is_named_and_the_report_goes_on) {
	static const char *const cases[][2] = {
		{HEADER "5,1,a,color,,,,,,3 ms,1\n",
			"x.passes.csv, line 2: gpu_ms is '3 ms', which is not a number"},
		{HEADER "5,1,a,color,,,,,,-1,1\n",
			"line 2: gpu_ms is '-1', which is negative"},
		{HEADER "5,1,a,color,1e9,,,,,1,1\n",
			"line 2: width is '1e9', which is too large"},
		{HEADER "5,1,a\n5,1,b,color,,,,,,1,1\n",
			"line 2: 3 cells where the header has 11"},
		{HEADER "5,1,a,color,,,,,,1.5,\"1,000\"\n",
			"thousands separators"},
		{HEADER "5,1,a,color,,,,,,1,1\n5,1,a,color,,,,,,1,1\n",
			"frame 5 has one pass twice"},
		{"surface,pass,gpu_ms\n1,a,1\n", "no column 'frame'"},
		{"frame,pass,kind,GPU ms\n5,a,color,1\n", "no column 'gpu_ms'"},
		{HEADER "5,1,a,colour,,,,,,1,1\n",
			"kind is 'colour', which is no kind of pass"},
		{"name,seat\nAda,12\n", "a header with 'pass'"},
	};
	write_pass_game("x", (struct pass_game){0});
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		write_file("x.passes.csv", cases[i][0]);
		struct run ran = COMMAND("report", "--json", "x.csv");
		EXPECT_IN(ran.err, cases[i][1]);
		cr_expect_eq(length_at(json_of(ran), "/passes"), 0);
		expect_number(json_of(ran), "/frames", 300);
	}
	write_file("x.passes.csv", HEADER);
	cr_expect_str_empty(COMMAND("report", "x.csv").err);
}

Test(passes, loading_is_left_out_and_a_changing_resolution_is_not) {
	write_pass_game("x", (struct pass_game){0});
	FILE *table = create_file("x.passes.csv");
	fputs(HEADER "1,1,mipmap,mipmap,,,,,,900,0\n", table);
	for (int frame = 2; frame <= 100; frame++) {
		fprintf(table,
			"%d,1,rgba8 %dx9,color,%d,9,1,0,,6,5\n%d,1,window,window,,,,,,2,1\n",
			frame, frame, frame, frame);
	}
	fclose(table);
	EXPECT_IN(squeezed(COMMAND("report", "x.csv").out),
		"draws\n window 2.0 25% 1\n 100 passes that few frames share 6.0 75% 5\n");
}

Test(passes, a_slow_menu_counts_by_its_frames) {
	write_pass_game("x", (struct pass_game){0});
	FILE *table = create_file("x.passes.csv");
	fputs(HEADER, table);
	/* All 20 frames of the menu have passes, and 18 of the 180 after it. */
	for (int frame = 1; frame <= 200; frame += frame <= 20 ? 1 : 10) {
		if (frame > 20) {
			fprintf(table, "%d,1,compute,compute,,,,,,10,0\n",
				frame);
		}
		fprintf(table, "%d,1,window,window,,,,,,1,1\n", frame);
	}
	fclose(table);
	EXPECT_IN(squeezed(COMMAND("report", "x.csv").out),
		"draws frames\n compute 10.0 90% 0 90%\n window 1.0 10% 1\n");
}

Test(passes, top_has_the_three_dearest_at_the_end_of_a_long_table) {
	write_pass_game("x", (struct pass_game){0});
	shell("{ head -1 x.passes.csv; yes 1,1,compute,compute,,,,,,999,0,0 | head -80000; tail -n +2 x.passes.csv; } >long; mv long x.passes.csv");
	struct run top = COMMAND("top", "x.csv");
	cr_expect_str_empty(top.err);
	EXPECT_IN(squeezed(top.out),
		"\nGPU passes 10.00 ms window 1280x720, 30x overdraw\n"
		" 4.00 ms 3 targets + depth 1280x720 (G-buffer?)\n"
		" 3.00 ms 10 passes, 640x360 down to 40x22 (bloom?)\n");
}

Test(passes, fifty_unlike_passes_leave_the_dearest_and_a_sum) {
	write_pass_game("x", (struct pass_game){0});
	FILE *table = create_file("x.passes.csv");
	fputs(HEADER, table);
	for (int i = 1; i <= 50; i++) {
		fprintf(table, "5,1,rgba8 %dx9,color,%d,9,1,0,,%d,10\n", i, i,
			i);
	}
	fclose(table);
	/* The five dearest are 240 ms of 1275. */
	EXPECT_IN(COMMAND("report", "--markdown", "x.csv").out,
		"| rgba8 50x9 | 50.0 | 4% | 10 |\n| 45 other passes | 1035 | 81% | 450 |\n");
	const char *text = COMMAND("report", "x.csv").out;
	cr_expect_leq(occurrences(text, "rgba8 "), 8);
	EXPECT_IN(text, " other passes ");
}

Test(passes, cycles_stand_in_where_there_is_no_timer) {
	write_file("x.csv",
		"frame,surface,time_s,frame_ms,Tiles,Active\n1,1,1,10,9,4000\n");
	write_file("x.json",
		"{\"format_version\": 2, \"columns\": [{\"name\": \"Active\", \"unit\": \"cycles\"}]}");
	write_file("x.passes.csv",
		"frame,surface,pass,kind,gpu_ms,draw_calls,Tiles,Active\n"
		"1,1,compute,compute,,0,0,1000\n1,1,window,window,,7,9,3000\n");
	EXPECT_IN(squeezed(COMMAND("report", "x.csv").out),
		"Active by pass (median of 1 frame) cycles share draws\n compute 1000 25% 0\n window 3000 75% 7\n");
}

Test(passes, labels_stay_text) {
	write_pass_game("x", (struct pass_game){.label = MARKUP_CELL});
	write_pass_game("y",
		(struct pass_game){.label = MARKUP_CELL, .scene_extra_ms = 5});
	cr_expect_str_eq(text_at(REPORT("x.csv"), "/passes/1/label"), MARKUP);
	EXPECT_IN(COMMAND("report", "x.csv").out,
		"  =</script><img src=x>|*a*, ?[2J: 3 targets");
	EXPECT_IN(COMMAND("compare", "x.csv", "y.csv").out, "?[2J:");
	const char *escaped = "=\\</script\\>\\<img src=x\\>\\|\\*a\\*, ?\\[2J";
	EXPECT_IN(COMMAND("report", "--markdown", "x.csv").out, escaped);
	EXPECT_IN(COMMAND("compare", "--markdown", "x.csv", "y.csv").out,
		escaped);
	COMMAND("compare", "--html", "page.html", "x.csv", "y.csv");
	cr_expect_eq(occurrences(read_file("page.html"), "&lt;img"), 2);
	cr_expect_eq(occurrences(read_file("page.html"), "<img"), 0);
}

Test(passes, the_page_draws_a_bar_and_a_chart) {
	write_pass_game("x", (struct pass_game){.label = MARKUP_CELL});
	COMMAND("report", "--html", "page.html", "x.csv");
	browser_open(
		"page.html", (struct screen){.width = 1366, .height = 650});
	struct json_object *seen = browser_eval(
		read_file(SOURCE_DIR "/tests/report/probe_passes.js"));
	browser_close();
	cr_expect_str_eq(text_at(seen, "/barPercents"), "10 20 5 15 50");
	cr_expect_str_eq(text_at(seen, "/chartTwentieths"), "2 4 1 3 10");
	cr_expect_str_eq(text_at(seen, "/titles/1"),
		MARKUP ": 3 targets + depth 1280x720");
	expect_number(seen, "/rowsAtFirst", 5);
	expect_number(seen, "/rowsOpened", 5 + 4 + 10);
	EXPECT_IN(text_at(seen, "/legend"), "depth 2048x2048 (shadow map?): 2");
	cr_expect_str_eq(text_at(seen, "/zoomsAlong"), "true");
	expect_number(seen, "/injected", 0);
}

static struct json_object *compare(
	struct pass_game before, struct pass_game after) {
	write_pass_game("a", before);
	write_pass_game("b", after);
	return json_of(COMMAND("compare", "--json", "a.csv", "b.csv"));
}

Test(passes, compare_names_the_pass_that_went_appeared_or_grew) {
	struct pass_game usual = {0}, flat = {.no_shadows = true};
	struct json_object *result = compare(usual, flat);
	cr_expect_str_eq(text_at(result, "/why/0"),
		"Pass gone: depth 2048x2048 (shadow map?), which took 2 ms a frame.");
	cr_expect_eq(occurrences(text_at(result, "/passes"), "\"same\""), 4);
	result = compare(flat, usual);
	cr_expect_str_eq(text_at(result, "/why/0"),
		"New pass: depth 2048x2048 (shadow map?), which takes 2 ms a frame.");
	cr_expect_str_eq(text_at(result, "/passes/0/outcome"), "appeared");
	result = compare(usual, (struct pass_game){.scene_extra_ms = 5});
	cr_expect_str_eq(text_at(result, "/why/0"),
		"Pass grew: 3 targets + depth 1280x720 (G-buffer?), from 4 to 9 ms a frame.");
	expect_number(result, "/passes/1/change", 5);
	cr_expect_eq(
		length_at(compare(usual, (struct pass_game){.hitch = true}),
			"/why"),
		0);
}

Test(passes, compare_is_not_misled_by_renumbering) {
	write_pass_game("a", (struct pass_game){0});
	write_pass_game("b", (struct pass_game){0});
	write_file("a.passes.csv",
		HEADER
		"5,1,r8 9x9,color,9,9,1,0,fog,7,1\n5,1,r8 9x9 #2,color,9,9,1,0,sky,1,1\n");
	write_file("b.passes.csv", HEADER "5,1,r8 9x9,color,9,9,1,0,sky,1,1\n");
	struct json_object *result =
		json_of(COMMAND("compare", "--json", "a.csv", "b.csv"));
	cr_assert_eq(length_at(result, "/why"), 1);
	EXPECT_IN(text_at(result, "/why/0"),
		"Pass gone: fog: r8 9x9, which took 7 ms");
	shell("rm b.passes.csv");
	cr_expect_eq(length_at(json_of(COMMAND(
				       "compare", "--json", "a.csv", "b.csv")),
			     "/why"),
		0);
}

Test(passes, perfetto_has_them_end_to_end) {
	write_pass_game("x", (struct pass_game){0});
	COMMAND("export", "--to=perfetto", "-otrace", "x.csv");
	shell("protoc --decode_raw <trace | tr -s ' \\n' ' ' >text");
	const char *trace = read_file("text");
	EXPECT_IN(trace, " 2: \"GPU passes\"");
	cr_expect_eq(occurrences(trace, "23: \"window 1280x720\""), 60);
	/* Frame 5 starts at 80 ms, and 10 ms of passes precede the window. */
	EXPECT_IN(trace, "8: 80000000 10: 1 11 { 23: \"depth 2048x2048\"");
	EXPECT_IN(trace, "8: 90000000 10: 1 11 { 23: \"window 1280x720\"");
}

/* 200 frames of 10 ms, of which every nth is slowed to 80. */
static void write_slowed(const char *path, int every) {
	FILE *log = create_file(path);
	fputs("frame,surface,time_s,frame_ms,cpu_ms,slowed\n", log);
	int time_ms = 0;
	for (int frame = 1; frame <= 200; frame++) {
		bool slowed = frame % every == 0;
		time_ms += slowed ? 80 : 10;
		fprintf(log, "%d,1,%.3f,%d,9,%d\n", frame, time_ms / 1e3,
			slowed ? 80 : 10, slowed);
	}
	fclose(log);
}

Test(passes, slowed_frames_are_in_no_frame_rate_and_are_no_hitches) {
	write_slowed("x.csv", 20);
	write_slowed("plain.csv", 1000);
	struct json_object *report = REPORT("x.csv");
	expect_number(report, "/fps/average", 100);
	expect_number(report, "/frame_ms/max", 10);
	expect_number(report, "/duration_s", 2.7);
	cr_expect_eq(length_at(report, "/hitches"), 0);
	struct json_object *result =
		json_of(COMMAND("compare", "--json", "plain.csv", "x.csv"));
	expect_number(result, "/figures/p99/after", 10);
	expect_number(result, "/figures/hitches/after", 0);
	EXPECT_IN(COMMAND("top", "--once", "x.csv").out, "\n100 fps");
	COMMAND("export", "--to=mangohud", "-oout.csv", "x.csv");
	cr_expect_eq(occurrences(read_file("out.csv"), "\n100,10.000,"), 190);
	cr_expect_eq(occurrences(read_file("out.csv"), ",80.000,"), 0);
}

Test(passes, a_log_of_only_slowed_frames_opens_and_says_so) {
	write_slowed("x.csv", 1);
	EXPECT_IN(text_at(REPORT("x.csv"), "/findings"),
		"not the game's own frame rate");
}

Test(passes, the_summary_after_a_run_leaves_out_slowed_frames) {
	write_slowed("x.csv", 20);
	FILE *log = fopen("x.csv", "re"), *out = create_file("summary");
	cr_assert(gp_report_summary(log, "x.csv", out));
	fclose(log);
	fclose(out);
	EXPECT_IN(read_file("summary"), "200 frames in 2.7 s");
	EXPECT_IN(read_file("summary"), "100.0 fps");
}

Test(passes, a_gpu_hitch_names_its_pass) {
	write_pass_game("x", (struct pass_game){.hitch = true});
	struct json_object *report = REPORT("x.csv");
	cr_assert_eq(length_at(report, "/hitches"), 1);
	cr_expect_str_eq(text_at(report, "/hitches/0/cause"), "gpu");
	cr_assert_eq(length_at(report, "/hitches/0/culprits"), 1);
	expect_number(report, "/hitches/0/culprits/0/ms", 100);
	const char *text = text_at(report, "/hitches/0/culprits/0/text");
	EXPECT_IN(text, "pass depth 2048x2048");
	EXPECT_IN(COMMAND("report", "x.csv").out, text);

	shell("sed -i /^150,/d x.passes.csv");
	cr_expect_eq(length_at(REPORT("x.csv"), "/hitches/0/culprits"), 0);
}

/* Among frames of 20 ms, one whose pass takes `ms` more. */
struct slow_pass {
	int frame, ms;
	bool holds_next; /* the next frame does the waiting */
};

static struct json_object *culprits_of(const struct slow_pass *slow) {
	FILE *log = create_file("x.csv"), *table = create_file("x.passes.csv");
	fputs("frame,surface,time_s,frame_ms,cpu_ms,swap_ms,gpu_ms\n", log);
	fputs(HEADER, table);
	for (int frame = 1, time_ms = 0, held_ms = 0; frame <= 200; frame++) {
		struct slow_pass own = {0};
		if (slow->frame == frame) {
			own = *slow++;
		}
		int ms = 20 + held_ms + (own.holds_next ? 0 : own.ms);
		held_ms = own.holds_next ? own.ms : 0;
		time_ms += ms;
		fprintf(log, "%d,1,%.3f,%d,2,%d,%d\n", frame, time_ms / 1e3, ms,
			ms - 2, 20 + own.ms);
		/* Odd frames are not broken into passes. */
		if (frame % 2 == 0) {
			fprintf(table, "%d,1,depth 9x9,depth,9,9,0,1,,%d,1\n",
				frame, 20 + own.ms);
		}
	}
	fclose(log);
	fclose(table);
	return REPORT("x.csv");
}

#define CULPRITS_OF(...) culprits_of((struct slow_pass[]){__VA_ARGS__, {0}})

Test(passes, an_earlier_pass_is_blamed_only_if_the_hitch_waited_for_it) {
	struct json_object *report =
		CULPRITS_OF({.frame = 50, .ms = 600}, {.frame = 51, .ms = 30},
			{.frame = 100, .ms = 90, .holds_next = true});
	cr_assert_eq(length_at(report, "/hitches"), 3);
	cr_expect_eq(length_at(report, "/hitches/1/culprits"), 0);
	expect_number(report, "/hitches/2/frame", 101);
	expect_number(report, "/hitches/2/culprits/0/ms", 90);
}

Test(passes, the_hitches_of_one_pass_add_up_to_one_culprit) {
	struct json_object *report =
		CULPRITS_OF({.frame = 50, .ms = 60}, {.frame = 100, .ms = 70});
	cr_assert_eq(length_at(report, "/culprits"), 1);
	expect_number(report, "/culprits/0/lost_ms", 130);
	EXPECT_IN(text_at(report, "/findings"),
		"130 ms: pass depth 9x9. For a smoother game, cut the GPU work");
}
