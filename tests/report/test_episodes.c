#include "cli/run/summary.h"
#include "tests/report/commands.h"
#include "tests/support/random.h"

/* The game's code takes 5 ms, and waiting for the GPU 5 more. */
struct frame {
	double game_ms, upload_ms, sleep_ms; /* beyond those */
	int draw_calls; /* 300 if not given */
};

static struct json_object *report_on(int count, struct frame (*plan)(int)) {
	FILE *log = create_file("log.csv");
	fputs("frame,surface,time_s,frame_ms,cpu_ms,swap_ms,gpu_ms,draw_calls,"
	      "game_cpu_ms,draw_cpu_ms,upload_cpu_ms,driver_wait_ms,sleep_ms\n"
	      "1,1,1,,,,,,,,,,\n",
		log);
	double time_s = 1;
	for (int number = 2; number <= count; number++) {
		struct frame frame = plan(number);
		double cpu_ms = 5 + frame.game_ms + frame.upload_ms;
		double ms = cpu_ms + 5 + frame.sleep_ms;
		time_s += ms / 1e3;
		fprintf(log, "%d,1,%.6f,%.3f,%.3f,5,9,%d,%.3f,0,%.3f,5,%.3f\n",
			number, time_s, ms, cpu_ms,
			frame.draw_calls ? frame.draw_calls : 300,
			5 + frame.game_ms, frame.upload_ms, frame.sleep_ms);
	}
	fclose(log);
	return REPORT("log.csv");
}

static void expect_episode(struct json_object *report, int index,
	const char *kind, int from_frame, int until_frame) {
	struct json_object *episode =
		json_at(report, format("/episodes/%d", index));
	cr_expect_str_eq(text_at(episode, "/kind"), kind);
	expect_number(episode, "/from_frame", from_frame);
	expect_number(episode, "/until_frame", until_frame);
}

static const char *report_text(void) {
	return unwrapped(COMMAND("report", "log.csv").out);
}

static struct frame burst(int number) {
	bool slow = number >= 301 && number <= 312;
	return (struct frame){.game_ms = 23 + (slow ? 82 : 0)};
}

Test(episodes, a_burst_too_long_for_hitches_is_a_slow_stretch) {
	struct json_object *report = report_on(350, burst);
	cr_assert_eq(length_at(report, "/episodes"), 1);
	expect_episode(report, 0, "slow", 301, 312);
	expect_number(report, "/episodes/0/duration_s", 12 * 0.115);
	EXPECT_IN(report_text(),
		"12 frames took 115 ms each, against 33 ms before, with an extra 82 ms in the game's code. "
		"For a smoother game, spread the game's own work");
	/* Frame 305 ends at 1 + 299 * 0.033 + 5 * 0.115 s. */
	report = REPORT("--until", "11.45", "log.csv");
	expect_episode(report, 0, "slow", 301, 305);
	expect_number(report, "/episodes/0/duration_s", 5 * 0.115);
}

static struct frame menu_then_burst(int number) {
	return number < 100 ? (struct frame){0} : burst(number);
}

Test(episodes, play_after_a_quick_menu_is_no_slow_stretch_but_may_have_one) {
	struct json_object *report = report_on(600, menu_then_burst);
	cr_assert_eq(length_at(report, "/episodes"), 1);
	expect_episode(report, 0, "slow", 301, 312);
}

static struct frame alternating(int number) {
	bool is_long = number >= 100 && number <= 200 && number % 2 == 0;
	return (struct frame){.sleep_ms = is_long ? 34 : 0};
}

Test(episodes, frames_that_alternate_are_an_uneven_pace) {
	struct json_object *report = report_on(300, alternating);
	cr_assert_eq(length_at(report, "/episodes"), 1);
	expect_episode(report, 0, "uneven", 100, 201);
	EXPECT_IN(report_text(),
		"frames swung between 10 ms and 44 ms for 2.8 s, with an extra 34 ms asleep");
}

static struct frame alternating_with_a_freeze(int number) {
	return number == 150 ? (struct frame){.upload_ms = 2000}
			     : alternating(number);
}

Test(episodes, a_freeze_is_no_part_of_an_uneven_pace) {
	report_on(300, alternating_with_a_freeze);
	const char *text = report_text();
	EXPECT_IN(text, "frames swung between 10 ms and 44 ms");
	EXPECT_IN(text, "with an extra 34 ms asleep or blocked freeze at");
}

static struct frame one_upload(int number) {
	return (struct frame){.upload_ms = number == 51 ? 100 : 0};
}

Test(episodes, a_culprit_outside_the_driver_gets_none_of_its_causes) {
	write_file("log.stacks",
		"gpuprof-stacks,1\nmodule,game,,game\nfunction,1,0x10,main\ncall,0,1\n"
		"samples,1 200000\nframes,1,2,49,1.49,490\n"
		"samples,1 50000 0\nframes,1,51,1,1.6,110\n");
	struct json_object *report = report_on(100, one_upload);
	EXPECT_IN(text_at(report, "/culprits/0/text"), "in main");
	cr_expect_str_eq(text_at(report, "/culprits/0/cause"), "cpu");
}

static struct frame every_45th(int number) {
	bool stray = number == 100 || number == 200;
	return (struct frame){
		.upload_ms = number % 45 == 0 && number != 225 ? 40 : 0,
		.game_ms = stray ? 30 : 0,
	};
}

Test(episodes, hitches_at_a_period_are_one_episode_despite_strays_and_a_gap) {
	struct json_object *report = report_on(400, every_45th);
	cr_assert_eq(length_at(report, "/episodes"), 1);
	expect_episode(report, 0, "periodic", 45, 360);
	expect_number(report, "/episodes/0/repeats", 7);
	expect_number(report, "/episodes/0/period_frames", 45);
	EXPECT_IN(report_text(), "7 times (cause: upload)");
}

static struct frame every_second(int number) {
	static double ms;
	struct frame frame = {.game_ms = number < 300 ? 0 : 4};
	if (ms >= 1000) {
		ms -= 1000;
		frame.upload_ms = 40;
	}
	ms += 10 + frame.game_ms + frame.upload_ms;
	return frame;
}

Test(episodes, a_period_may_be_in_time) {
	struct json_object *report = report_on(700, every_second);
	cr_assert_eq(length_at(report, "/episodes"), 1);
	expect_number(
		report, "/episodes/0/repeats", length_at(report, "/hitches"));
	cr_expect_float_eq(number_at(report, "/episodes/0/period_s"), 1, 0.01);
}

static struct frame noisy(int number) {
	return (struct frame){.game_ms = random_below(6000) / 1e3,
		.upload_ms = number > 20 && random_below(60) == 0 ? 60 : 0};
}

Test(episodes, jitter_and_hitches_by_chance_are_none) {
	srand48(1);
	struct json_object *report = report_on(30000, noisy);
	cr_expect_gt(length_at(report, "/hitches"), 400);
	cr_expect_eq(length_at(report, "/episodes"), 0);
}

/* Two loading screens, each with three long frames, and one hitch in play. */
static struct frame two_levels(int number) {
	int place = number % 400;
	if (place >= 2 && place <= 60) {
		bool is_long = place == 2 || place == 30 || place == 60;
		return (struct frame){
			.upload_ms = is_long ? 490 : 0, .draw_calls = 4};
	}
	return (struct frame){.game_ms = number == 200 ? 90 : 0};
}

Test(episodes, loading_has_its_own_figures_and_gets_no_advice) {
	struct json_object *report = report_on(700, two_levels);
	cr_assert_eq(length_at(report, "/episodes"), 2);
	expect_episode(report, 0, "loading", 1, 60);
	expect_episode(report, 1, "loading", 402, 460);
	expect_number(report, "/episodes/1/duration_s", 0.59 + 3 * 0.49);
	expect_number(report, "/frame_ms/mean", 10 + (6 * 490 + 90) / 699.0);
	expect_number(report, "/play/frames", 699 - 2 * 59);
	expect_number(report, "/play/frame_ms/mean", 10 + 90 / 581.0);
	expect_number(report, "/play/budget_ms/game", 5 + 90 / 581.0);
	expect_number(report, "/play/budget_ms/upload", 0);
	expect_number(report, "/play/hitch_count", 1);
	cr_expect_eq(length_at(report, "/hitches"), 7);
	EXPECT_IN(report_text(), "One hitch cost 90 ms");
	cr_expect_null(strstr(report_text(), "upload"));
	EXPECT_IN(COMMAND("report", "--markdown", "log.csv").out,
		"| Without loading | 98.5 fps |");
	expect_number(
		json_of(COMMAND("compare", "--json", "log.csv", "log.csv")),
		"/after/loading_frames", 2 * 59);

	expect_number(REPORT("--until", "2", "log.csv"), "/play/frames", 28);

	FILE *out = create_file("out");
	gp_report_summary(fopen("log.csv", "re"), "log.csv", out);
	fclose(out);
	EXPECT_IN(report_text(), unwrapped(strchr(read_file("out"), '\n')));
}

static struct frame stall(int number) {
	return (struct frame){.upload_ms = number == 60 ? 1000 : 0,
		.sleep_ms = number == 60 ? 600 : 0};
}

Test(episodes, a_long_stall_in_play_is_a_freeze_and_two_causes_show_as_two) {
	struct json_object *report = report_on(200, stall);
	cr_assert_eq(length_at(report, "/episodes"), 1);
	expect_episode(report, 0, "freeze", 60, 60);
	expect_number(report, "/hitches/0/excess_ms/upload", 1000);
	expect_number(report, "/hitches/0/excess_ms/sleep", 600);
	EXPECT_IN(
		report_text(), "1.0 s uploading and 600 ms asleep or blocked");
}

/* A slow upload, and sleeps that are shorter but lose more in all. */
static struct frame upload_and_sleeps(int number) {
	bool sleeps = number == 100 || number == 130 || number == 190;
	return (struct frame){.upload_ms = number == 60 ? 200 : 0,
		.sleep_ms = sleeps ? 90 : 0};
}

static void name_slow_call(const char *call, const char *kind) {
	write_file("log.events.csv",
		format("frame,surface,call,kind,time_s,ms\n60,1,%s,%s,1.58,200\n",
			call, kind));
}

Test(episodes, advice_is_on_the_largest_culprit_and_then_on_the_largest_part) {
	report_on(250, upload_and_sleeps);
	EXPECT_IN(report_text(),
		"with 270 ms asleep or blocked and 200 ms uploading. "
		"For a smoother game, take sleeps, locks and disk reads off the render thread. Frame rate");
	name_slow_call("glTexImage2D", "upload");
	EXPECT_IN(report_text(),
		"The largest culprit cost 200 ms: glTexImage2D. "
		"For a smoother game, upload before play begins, or spread the uploads over frames. "
		"Then take sleeps");
	name_slow_call("glLinkProgram", "link");
	EXPECT_IN(report_text(),
		"in glLinkProgram. For a smoother game, compile the shaders");
	/* The budget says what a slow draw was busy with. */
	name_slow_call("glDrawArrays", "draw");
	cr_expect_str_eq(
		text_at(REPORT("log.csv"), "/culprits/0/cause"), "upload");
}

static struct frame upload_and_slow_stretch(int number) {
	struct frame frame = burst(number);
	frame.upload_ms = number == 60 ? 200 : 0;
	return frame;
}

/* The stretch loses 12 * 82 ms, and the upload under a fifth of the whole. */
Test(episodes, advice_on_a_slow_stretch_names_no_culprit_of_a_lesser_hitch) {
	report_on(350, upload_and_slow_stretch);
	name_slow_call("glTexImage2D", "upload");
	EXPECT_IN(report_text(),
		"in the game's code. For a smoother game, spread the game's own work over frames, "
		"or move it to another thread. Frame rate");
}

static struct frame brief_waits(int number) {
	return (struct frame){.game_ms = number % 5 == 0 ? 0 : 1.5,
		.sleep_ms = number % 5 == 0 ? 1.5 : 0};
}

Test(episodes, a_brief_wait_in_every_fifth_frame_is_no_cap) {
	report_on(300, brief_waits);
	expect_number(REPORT("--from", "1.3", "log.csv"),
		"/limited_by_percent/cap", 0);
}

static struct frame capped(int number) {
	return (struct frame){.sleep_ms = 15};
}

static struct frame plain(int number) {
	return (struct frame){0};
}

Test(episodes, a_cap_has_its_rate_and_compare_names_the_part_that_grew) {
	report_on(300, plain);
	write_file("plain.csv", read_file("log.csv"));
	struct json_object *report = report_on(300, capped);
	expect_number(report, "/play/cap_fps", 40);
	expect_number(report, "/play/cap_headroom_percent", 60);
	EXPECT_IN(report_text(), "its own cap (40 fps, with 60% headroom)");
	EXPECT_IN(unwrapped(COMMAND("compare", "plain.csv", "log.csv").out),
		"A frame spends more time: 15 ms asleep or blocked.");
	EXPECT_IN(unwrapped(COMMAND("compare", "log.csv", "plain.csv").out),
		"A frame spends less time: 15 ms asleep or blocked.");
}

Test(episodes, an_unknown_limit_comes_with_what_to_try) {
	write_file("log.csv", "frame_ms\n10\n10\n");
	EXPECT_IN(report_text(), "what limited it is unknown");
	EXPECT_IN(report_text(), "Record with gpuprof's default counters");
}

static struct frame troubled(int number) {
	struct frame frame = burst(number % 400);
	frame.upload_ms = number % 61 == 0 ? 200 : 0;
	frame.sleep_ms = frame.upload_ms;
	return frame;
}

Test(episodes, a_troubled_run_still_fits_one_screen) {
	cr_expect_gt(length_at(report_on(5000, troubled), "/episodes"), 10);
	char *text = COMMAND("report", "log.csv").out;
	cr_expect_leq(occurrences(text, "\n"), 40, "%s", text);
	while (text) {
		cr_expect_leq(strlen(strsep(&text, "\n")), 80);
	}
	cr_expect_gt(
		occurrences(COMMAND("report", "--all", "log.csv").out, "\n"),
		100);
}

/*
 * Frames of 40 ms, of which 4 run and 12 sleep. The other 24 wait in the
 * driver, 1 of them in the swap. The GPU works for 25, and ends 0.5 after the
 * swap call.
 */
static struct json_object *report_on_waits_in_draws(const char *gpu) {
	FILE *log = create_file("log.csv");
	fputs("frame,surface,time_s,frame_ms,cpu_ms,swap_ms,gpu_ms,gpu_latency_ms,"
	      "game_cpu_ms,draw_cpu_ms,driver_wait_ms,sleep_ms\n",
		log);
	for (int number = 1; number <= 100; number++) {
		fprintf(log, "%d,1,%.2f,40,4,1,25,0.5,3,1,24,12\n", number,
			0.04 * number);
	}
	fclose(log);
	write_file("log.json",
		format("{\"format_version\": 2, \"gpu\": \"%s\"}", gpu));
	return REPORT("log.csv");
}

Test(episodes, in_software_a_wait_in_a_draw_is_not_for_the_display) {
	struct json_object *report =
		report_on_waits_in_draws("llvmpipe (LLVM 15.0.6, 256 bits)");
	expect_number(report, "/play/budget_ms/gpu", 23 + 0.5);
	expect_number(report, "/play/budget_ms/display", 0.5);
	expect_number(report, "/play/limited_by_percent/cap", 100);
	/* Elsewhere the first draw may wait for vsync, and the GPU work later.
	 */
	report = report_on_waits_in_draws("AMD Radeon RX 6600");
	expect_number(report, "/play/budget_ms/gpu", 25 - (4 + 12));
}

Test(episodes, the_summary_of_a_run_has_the_frames_that_waited_in_a_freeze) {
	write_file("log.csv",
		"frame,surface,time_s,frame_ms,cpu_ms\n"
		"1,1,1.00,,\n2,1,1.01,10,1\n3,1,1.02,10,1\n");
	write_file("log.json",
		"{\"format_version\": 2, \"waiting_rows\": "
		"\"frame,surface,time_s,frame_ms,cpu_ms\\n"
		"3,1,1.02,10,1\\n4,1,1.03,10,1\\n5,1,1.50,470,1\\n\"}");
	FILE *out = create_file("out");
	gp_report_summary(fopen("log.csv", "re"), "log.csv", out);
	fclose(out);
	EXPECT_IN(read_file("out"), ": 5 frames in 0.5 s");
	EXPECT_IN(read_file("out"), " 470.00\n");
}
