#include "cli/compare/change.h"
#include "tests/report/commands.h"
#include "tests/support/random.h"

/* 100 frames that swing by 1 ms about `mean`. */
static void write_run(
	const char *path, double mean, const char *column, int value) {
	FILE *log = create_file(path);
	fprintf(log, "frame_ms,%s,only_%s\n", column, path);
	for (int i = 0; i < 100; i++) {
		fprintf(log, "%g,%d,1\n", mean + (i % 2 ? 1 : -1), value);
	}
	fclose(log);
}

Test(compare, shows_frame_time_and_shared_counters) {
	write_run("a", 10, "Tiles", 200);
	write_run("b", 11, "TILES", 150);
	struct json_object *result =
		json_of(COMMAND("compare", "--json", "a", "b"));
	expect_number(result, "/before/fps/average", 100);
	expect_number(result, "/frame_ms/change_percent", 10);
	cr_expect_str_eq(text_at(result, "/frame_ms/significant"), "true");
	/* Never narrower than for independent frames: 1.96 * sqrt(2 / 100). */
	double margin = number_at(result, "/frame_ms/change_high") - 1;
	cr_expect(margin > 0.277 && margin < 0.4, "%g", margin);
	cr_assert_eq(length_at(result, "/counters"), 1);
	expect_number(result, "/counters/0/change_percent", -25);
	expect_number(result, "/counters/0/change_low", -50);
	EXPECT_IN(COMMAND("compare", "a", "b").out,
		"Slower: the mean frame time grew by 10.0%");
	EXPECT_IN(COMMAND("compare", "b", "a").out,
		"Faster: the mean frame time fell by 9.1%");
	EXPECT_IN(COMMAND("compare", "a", "a").out, "No clear change");
}

Test(compare, fail_above_is_a_gate) {
	write_run("a", 10, "x", 0);
	write_run("b", 11, "x", 0);
	struct run failed = COMMAND("compare", "--fail-above", "9.9", "a", "b");
	cr_expect_eq(failed.status, 1);
	EXPECT_IN(failed.err, "grew by 10.00%");
	cr_expect_eq(
		COMMAND("compare", "--fail-above", "10%", "a", "b").status, 0);
	cr_expect_eq(
		COMMAND("compare", "--fail-above", "0", "b", "a").status, 0);
	cr_expect_eq(COMMAND("compare", "a", "b").status, 0);
	expect_refusal(
		COMMAND("compare", "--fail-above", "nan", "a", "b"), "'nan'");
	expect_refusal(COMMAND("compare", "--fail-above", "5", "a", "c"),
		"cannot open c");
	expect_refusal(COMMAND("compare", "a"), "two logs");
}

Test(compare, warns_of_another_gpu_or_driver) {
	write_run("a", 10, "x", 0);
	write_run("b", 10, "x", 0);
	write_file("a.json",
		"{\"format_version\": 1, \"gpu\": \"G52\", \"driver\": \"r32\"}");
	cr_expect_str_empty(COMMAND("compare", "a", "b").err);
	write_file("b.json",
		"{\"format_version\": 1, \"gpu\": \"G57\", \"driver\": \"r38\"}");
	struct run ran = COMMAND("compare", "--json", "a", "b");
	EXPECT_IN(ran.err, "the GPU differs: 'G52' before, 'G57' after");
	EXPECT_IN(ran.err, "the driver differs");
	cr_expect_eq(length_at(json_of(ran), "/warnings"), 2);
}

Test(compare, a_few_frames_get_no_interval) {
	write_file("a", "frame_ms\n10\n10\n");
	write_file("b", "frame_ms\n20\n20\n");
	EXPECT_IN(COMMAND("compare", "a", "b").out, "too few frames");
}

#define FRAMES 2000
#define TRIALS 400

/* Each value keeps `memory` of the last one's offset. The deviation is 1. */
static void wander(double *values, double mean, double memory) {
	double offset = (drand48() - 0.5) * sqrt(12);
	for (int i = 0; i < FRAMES; i++) {
		offset = memory * offset +
			(drand48() - 0.5) * sqrt(12 * (1 - memory * memory));
		values[i] = mean + offset;
	}
}

static double share_called_a_change(double growth, double memory) {
	srand48(1);
	int called = 0;
	for (int trial = 0; trial < TRIALS; trial++) {
		double before[FRAMES], after[FRAMES];
		wander(before, 16, memory);
		wander(after, 16 + growth, memory);
		struct gp_estimate means[] = {gp_estimate_mean(before, FRAMES),
			gp_estimate_mean(after, FRAMES)};
		called += gp_change_of((struct gp_sample){&means[0], 1},
			(struct gp_sample){&means[1], 1},
			(struct gp_standard){.risk = 0.05})
				  .significant;
	}
	return (double)called / TRIALS;
}

Test(compare, noise_is_not_called_a_change_but_a_change_is) {
	static const double memories[] = {0, 0.5, 0.9, 0.99};
	for (size_t i = 0; i < sizeof(memories) / sizeof(*memories); i++) {
		double memory = memories[i];
		/* 5%, and three times the error of 400 trials. */
		double false_alarms = share_called_a_change(0, memory);
		cr_expect_leq(
			false_alarms, 0.083, "%g at %g", false_alarms, memory);
		/* The true deviation of two such means' difference. */
		double deviation =
			sqrt(2 * (1 + memory) / (1 - memory) / FRAMES);
		double found = share_called_a_change(4 * deviation, memory);
		cr_expect_geq(found, 0.85, "%g at %g", found, memory);
	}
}

Test(compare, several_runs_get_students_interval) {
	const char *const paths[] = {"a", "b", "c", "d", "e", "f"};
	const double means[] = {9, 10, 11, 12, 13, 14};
	for (size_t i = 0; i < 6; i++) {
		write_run(paths[i], means[i], "x", 0);
	}
	struct json_object *result = json_of(COMMAND(
		"compare", "a", "b", "c", "--json", "--vs", "d", "e", "f"));
	expect_number(result, "/frame_ms/change", 3);
	/* Each side's deviation is 1, and t is 2.7764 at four degrees. */
	cr_expect_float_eq(number_at(result, "/frame_ms/change_high"),
		3 + 2.7764 * sqrt(2.0 / 3), 1e-4);
	expect_number(result, "/after/frames", 300);
	expect_number(result, "/after/runs/2/frame_ms/mean", 14);
	/* With five runs, t is 3.1824 at three, and the squares sum to 2.5. */
	result = json_of(
		COMMAND("compare", "--json", "a", "b", "--vs", "d", "e", "f"));
	cr_expect_float_eq(number_at(result, "/frame_ms/change_high"),
		3.5 + 3.1824 * sqrt(2.5 / 3 * 5 / 6), 1e-4);
	struct run noisy = COMMAND(
		"compare", "--fail-above=5", "a", "c", "--vs", "b", "d");
	cr_expect_eq(noisy.status, 1);
	EXPECT_IN(noisy.err, "the noise alone could do that");
	expect_refusal(COMMAND("compare", "a", "b", "c"), "--vs");
	expect_refusal(COMMAND("compare", "a", "b", "--vs"), "each side");
	expect_refusal(COMMAND("compare", "--html", "d", "a", "--vs", "c", "d"),
		"part of the capture");
}

struct play {
	double frame_ms;
	int frames; /* 600 if not given */
	int odd_frame, odd_period; /* these last odd_ms, compiling shaders */
	double odd_ms;
	int draw_calls;
};

/* The GPU takes all but 2 ms of a usual frame. */
static void write_play(const char *path, struct play play) {
	FILE *log = create_file(path);
	fputs("frame,frame_ms,cpu_ms,gpu_ms,shader_ms,draw_calls\n", log);
	for (int frame = 1; frame <= (play.frames ? play.frames : 600);
		frame++) {
		bool odd = frame == play.odd_frame ||
			(play.odd_period && frame % play.odd_period == 0);
		double usual_ms = play.frame_ms + (frame % 3 - 1) * 0.1;
		fprintf(log, "%d,%g,1,%g,%g,%d\n", frame,
			odd ? play.odd_ms : usual_ms, usual_ms - 2,
			odd ? play.odd_ms - usual_ms : 0, play.draw_calls);
	}
	fclose(log);
}

static struct json_object *expect_verdict(
	const char *gate, const char *verdict, int status) {
	struct run ran = COMMAND(
		"compare", "--json", "--fail-above", gate, "a.csv", "b.csv");
	struct json_object *result = parse(ran.out);
	cr_expect_str_eq(text_at(result, "/verdict"), verdict, "%s: %s", gate,
		text_at(result, "/summary"));
	cr_expect_eq(ran.status, status, "%s: %s", gate, ran.err);
	cr_expect_str_eq(text_at(result, "/failed"), status ? "true" : "false");
	return result;
}

Test(compare, a_loading_frame_hides_nothing_and_the_verdict_says_why) {
	write_play("a.csv",
		(struct play){4, 152, .odd_frame = 2, .odd_ms = 390,
			.draw_calls = 25});
	write_play("b.csv",
		(struct play){14, 62, .odd_frame = 2, .odd_ms = 1650,
			.draw_calls = 45});
	struct json_object *result = expect_verdict("p50=5", "slower", 1);
	expect_number(result, "/figures/p50/change_percent", 250);
	expect_number(result, "/figures/p99/after", 14.1);
	expect_number(result, "/after/loading_frames", 2);
	/* These logs cannot tell a sleep from a wait, so no part is blamed. */
	cr_assert_eq(length_at(result, "/why"), 2);
	EXPECT_IN(text_at(result, "/why/0"), "which is 10 ms more a frame");
	EXPECT_IN(text_at(result, "/why/0"), "gpu_ms");
	EXPECT_IN(text_at(result, "/why/1"),
		"draw_calls went from 25 to 45 (+80%)");
}

Test(compare, a_longer_load_fails_only_the_mean_of_all_frames) {
	write_play("a.csv", (struct play){10, .odd_frame = 2, .odd_ms = 300});
	write_play("b.csv", (struct play){10, .odd_frame = 2, .odd_ms = 3000});
	EXPECT_IN(text_at(expect_verdict("mean=1", "same", 0), "/warnings/0"),
		"for 3.0 s at its start");
	expect_verdict("5", "slower", 1);
}

Test(compare, new_hitches_are_slower) {
	write_play("a.csv", (struct play){16, 250});
	write_play("b.csv",
		(struct play){16, 250, .odd_period = 45, .odd_ms = 55});
	struct json_object *result = expect_verdict("hitches=100", "slower", 1);
	EXPECT_IN(text_at(result, "/summary"), "hitches went from 0 to 5");
	EXPECT_IN(text_at(result, "/why/0"), "'shader' went from 0 to 5");
	expect_verdict("p50=1", "slower", 0);
	expect_verdict("p99=100", "slower", 1);
	/* As many in a run half as long again are not more. */
	write_play("a.csv",
		(struct play){16, 3000, .odd_period = 20, .odd_ms = 55});
	write_play("b.csv",
		(struct play){16, 4400, .odd_period = 20, .odd_ms = 55});
	expect_verdict("hitches=10", "same", 0);
}

Test(compare, a_gate_may_name_a_column_and_be_repeated) {
	write_play("a.csv", (struct play){10, .draw_calls = 100});
	write_play("b.csv", (struct play){10, .draw_calls = 120});
	expect_verdict("draw_calls=20", "same", 0);
	expect_verdict("DRAW_CALLS=19%", "slower", 1);
	expect_verdict("shader_ms=0", "same", 0);
	struct run ran = COMMAND("compare", "--fail-above=draw_calls=5",
		"--fail-above=5", "a.csv", "b.csv");
	cr_expect_eq(ran.status, 1);
	EXPECT_IN(ran.err,
		"draw_calls grew by 20.00%, and --fail-above allows 5%");
	expect_refusal(
		COMMAND("compare", "--fail-above=p98=5", "a.csv", "b.csv"),
		"not 'p98'");
	write_file("b.csv",
		"fps,frametime,elapsed\n100,10,1e8\n100,10,2e8\n100,10,3e8\n");
	expect_refusal(
		COMMAND("compare", "--fail-above=hitches=5", "a.csv", "b.csv"),
		"samples");
}

Test(compare, a_run_that_froze_crashed_or_ended_early_does_not_pass) {
	write_play("a.csv", (struct play){10});
	write_play("b.csv", (struct play){5, .odd_frame = 400, .odd_ms = 2000});
	EXPECT_IN(text_at(expect_verdict("5", "slower", 1), "/summary"),
		"froze for 2.0 s");
	write_play("b.csv", (struct play){5, 200});
	EXPECT_IN(text_at(expect_verdict("5", "unclear", 1), "/summary"),
		"1.0 s against 6.0 s");
	EXPECT_IN(COMMAND("compare", "b.csv", "a.csv").err,
		"the run before (b.csv) is much shorter");

	/* The same frames in half the time, even from the same time on. */
	write_play("b.csv", (struct play){5});
	expect_verdict("5", "faster", 0);
	cr_expect_str_empty(
		COMMAND("compare", "--from=2.5", "a.csv", "b.csv").err);

	write_file("b.json", "{\"format_version\": 2, \"finished\": false}");
	EXPECT_IN(text_at(expect_verdict("5", "unclear", 1), "/summary"),
		"crashed");
	write_file("a.json", read_file("b.json"));
	expect_verdict("5", "faster", 0);
}

Test(compare, warns_of_other_settings_and_keeps_the_two_gpu_times_apart) {
	write_play("a.csv", (struct play){10});
	write_play("b.csv", (struct play){10});
	write_file("a.json",
		"{\"format_version\": 2, \"counters\": \"default\", \"width\": 800, \"height\": 600}");
	write_file("b.json",
		"{\"format_version\": 2, \"counters\": \"light\", \"width\": 64, \"height\": 48,"
		"\"sync\": true, \"overlay\": true}");
	struct run ran = COMMAND("compare", "a.csv", "b.csv");
	EXPECT_IN(ran.err, "size differs: '800x600' before, '64x48' after");
	EXPECT_IN(ran.err, "counters differs: 'default' before, 'light' after");
	EXPECT_IN(ran.err, "sync setting differs: 'off' before, 'on' after");
	EXPECT_IN(ran.err, "overlay setting differs");
	EXPECT_IN(ran.out, "gpu_ms");
	write_file("a.json", "{\"format_version\": 1}");
	ran = COMMAND("compare", "a.csv", "b.csv");
	EXPECT_IN(ran.err, "gpu_ms is not compared");
	cr_expect_null(strstr(ran.out, "gpu_ms"));
	EXPECT_IN(COMMAND("compare", "a.csv", "a.csv").out, "gpu_ms");
}

Test(compare, a_log_of_format_1_is_known_without_its_sidecar) {
	write_file("1.csv",
		read_file(SOURCE_DIR "/tests/report/captures/format-1.csv"));
	write_file("2.csv",
		read_file(SOURCE_DIR "/tests/report/captures/format-2.csv"));
	EXPECT_IN(COMMAND("compare", "1.csv", "2.csv").err,
		"gpu_ms is not compared");
}

Test(compare, a_time_or_a_count_cannot_fall_below_nothing) {
	const struct gp_estimate runs[] = {
		{.value = 1}, {.value = 9}, {.value = 0}, {.value = 2}};
	struct gp_sample before = {runs, 2}, after = {runs + 2, 2};
	struct gp_standard standard = {.risk = 0.05};
	cr_expect_eq(gp_change_of(before, after, standard).low, -5);
	cr_expect_eq(gp_change_of_counts(before, after, standard).low, -5);
}

Test(compare, the_page_holds_no_control_characters) {
	write_run("a", 10, "x\x1b[2J<", 0);
	EXPECT_IN(COMMAND("compare", "--html=-", "a", "a").out, "x?[2J&lt;");
}

Test(compare, a_change_is_a_share_of_the_figure_before_unless_that_was_0) {
	write_run("zero", 10, "x", 0);
	write_run("few", 10, "x", 2);
	write_run("many", 10, "x", 2502);
	EXPECT_IN(unwrapped(COMMAND("compare", "few", "many").out),
		"x 2 2502 +125000% +125000% to +125000% *");
	EXPECT_IN(unwrapped(COMMAND("compare", "zero", "many").out),
		"x 0 2502 +2502 +2502 to +2502 *");
}
