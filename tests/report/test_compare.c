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
		struct gp_change change =
			gp_change_of(before, FRAMES, after, FRAMES);
		called += gp_change_is_significant(&change);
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
		/* The true deviation of the difference between two such means.
		 */
		double deviation =
			sqrt(2 * (1 + memory) / (1 - memory) / FRAMES);
		double found = share_called_a_change(4 * deviation, memory);
		cr_expect_geq(found, 0.85, "%g at %g", found, memory);
	}
}
