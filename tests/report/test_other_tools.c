#include "tests/report/commands.h"

#define MACHINE \
	"os,cpu,gpu,ram,kernel,driver,cpuscheduler\n" \
	"Debian,Zen 2,Van Gogh,16000000,6.1,Mesa 22,schedutil\n"
#define COLUMNS "fps,frametime,gpu_temp,gpu_power,gpu_vram_used,elapsed\n"

Test(other_tools, mangohud_in_either_unit_of_time) {
	static const char *const files[] = {
		MACHINE COLUMNS
		"100,10,60,0,0.5,10000000\n50,20,62,0,0.5,30000000\n",
		"v1\n0.6.8\n---SYSTEM INFO---\n" MACHINE
		"---FRAME METRICS---\n" COLUMNS
		"100,10000,60,0,0.5,10000000\n50,20000,62,0,0.5,30000000\n",
	};
	for (size_t i = 0; i < 2; i++) {
		write_file("log.csv", files[i]);
		struct json_object *report = REPORT("log.csv");
		cr_expect_str_eq(text_at(report, "/format"), "mangohud");
		cr_expect_str_eq(text_at(report, "/gpu"), "Van Gogh");
		cr_expect_str_eq(text_at(report, "/sampled"), "false");
		expect_number(report, "/frame_ms/mean", 15);
		expect_number(report, "/until_s", 0.03);
		/* The power sensor is missing, not 0. */
		cr_assert_eq(length_at(report, "/counters"), 2);
		cr_expect_str_eq(
			text_at(report, "/counters/0/name"), "gpu_temp_c");
		expect_number(report, "/counters/1/mean", 1 << 29);
	}
}

Test(other_tools, mangohud_samples_are_not_passed_off_as_frames) {
	write_file("log.csv",
		MACHINE COLUMNS
		"100,10,0,0,0,100000000\n100,10,0,0,0,200000000\n"
		"100,10,0,0,0,300000000\n");
	EXPECT_IN(unwrapped(COMMAND("report", "log.csv").out),
		"The rows are samples");
}

Test(other_tools, presentmon_of_each_version) {
	/* The heading of the times, then two frames of 10 and 20 ms. */
	static const char *const versions[][3] = {
		{"TimeInSeconds,MsBetweenPresents", "0.01,10", "0.03,20"},
		{"TimeInSeconds,msBetweenPresents", "0.01,10", "0.03,20"},
		{"CPUStartTime,CPUBusy,CPUWait", "0,9,1", "10,15,5"},
		{"CPUStartTime,FrameTime,GPUBusy", "0,10,NA", "10,20,3"},
		{"TimeInMs,MsBetweenPresents", "10,10", "30,20"},
		{"TimeInQPC,MsBetweenPresents", "24669616,10", "24869616,20"},
	};
	for (size_t i = 0; i < sizeof(versions) / sizeof(*versions); i++) {
		write_file("log.csv",
			format("Application,ProcessID,SwapChainAddress,PresentMode,%s\n"
			       "dwm.exe,1,0xA,Hardware: Flip,%s\n"
			       "game.exe,2,0xA,Composed: Flip,%s\n"
			       "game.exe,2,0xB,Composed: Flip,%s\n"
			       "game.exe,2,0xA,Composed: Flip,%s\n",
				versions[i][0], versions[i][2], versions[i][1],
				versions[i][2], versions[i][2]));
		struct json_object *report = REPORT("log.csv");
		cr_expect_str_eq(text_at(report, "/program"), "game.exe");
		cr_expect_eq(length_at(report, "/surfaces"), 3);
		expect_number(report, "/frames", 2);
		expect_number(report, "/frame_ms/mean", 15);
		expect_number(report, "/until_s", 0.03);
	}
}

Test(other_tools, a_long_present_call_explains_the_next_row) {
	FILE *log = create_file("log.csv");
	fputs("Application,MsBetweenPresents,MsInPresentAPI\n", log);
	for (int row = 1; row <= 60; row++) {
		fprintf(log, "game.exe,%d,%d\n", row == 31 ? 110 : 10,
			row == 30 ? 101 : 1);
	}
	fclose(log);
	struct json_object *report = REPORT("log.csv");
	expect_number(report, "/hitches/0/frame", 31);
	cr_expect_str_eq(text_at(report, "/hitches/0/cause"), "present");
}

/* Frames of about 20 ms, and every 100th of 200 ms. */
static double frame_ms_of(int frame) {
	return frame % 100 == 50 ? 200 : 18 + frame % 5;
}

/* 300 frames, as MangoHud 0.6.8 logs them at this log_interval. */
static void write_mangohud(double interval_ms, double first_frame_ms) {
	FILE *log = create_file("log.csv");
	fputs(MACHINE "fps,frametime,elapsed\n", log);
	double end_ms = 300, sample_ms = 300;
	for (int frame = 0; frame < 300; frame++) {
		double ms = frame == 0 ? first_frame_ms : frame_ms_of(frame);
		double next_end_ms = end_ms + frame_ms_of(frame + 1);
		while (sample_ms < next_end_ms) {
			fprintf(log, "%g,%.0f,%.0f\n", 1000 / ms, ms * 1e3,
				sample_ms * 1e6);
			sample_ms = interval_ms > 0 ? sample_ms + interval_ms
						    : next_end_ms;
		}
		end_ms = next_end_ms;
	}
	fclose(log);
}

Test(other_tools, mangohuds_uptime_is_no_frame) {
	static const double intervals_ms[] = {0, 5, 100};
	for (size_t i = 0; i < 3; i++) {
		write_mangohud(intervals_ms[i], 3600e3);
		struct run ran = COMMAND("report", "--json", "log.csv");
		EXPECT_IN(ran.err, "no room for a frame of 3600000 ms");
		cr_expect_leq(number_at(json_of(ran), "/frame_ms/max"), 200);
	}
	write_mangohud(0, 400);
	struct run ran = COMMAND("report", "--json", "log.csv");
	cr_expect_str_empty(ran.err);
	expect_number(json_of(ran), "/frames", 300);
	cr_expect_eq(length_at(json_of(ran), "/hitches"), 4);
}

static void expect_samples(const char *path, double interval_ms) {
	struct json_object *report = REPORT(path);
	cr_expect_str_eq(
		text_at(report, "/sampled"), "true", "at %g ms", interval_ms);
	cr_expect_eq(length_at(report, "/hitches"), 0);
	/* 297 frames averaging 20 ms, less 2 ms thrice, and three hitches. */
	cr_expect_float_eq(
		number_at(report, "/duration_s"), 6.546, interval_ms / 1e3);
}

Test(other_tools, samples_are_known_at_any_interval_and_after_export) {
	static const double intervals_ms[] = {1, 10, 20, 21, 22, 25, 100, 1500};
	for (size_t i = 0; i < sizeof(intervals_ms) / sizeof(double); i++) {
		write_mangohud(intervals_ms[i], 20);
		expect_samples("log.csv", intervals_ms[i]);
		COMMAND("export", "--to", i % 2 ? "mangohud" : "presentmon",
			"-oout.csv", "log.csv");
		expect_samples("out.csv", intervals_ms[i]);
	}
	const char *text = COMMAND("report", "log.csv").out;
	EXPECT_IN(text, "5 samples in 7.5 s");
	cr_expect_null(strstr(text, "no hitches"));
}

struct clock {
	const char *heading;
	const char *pattern;
	double zero, per_second;
	bool at_start;
};

Test(other_tools, presentmon_with_every_clock) {
	static const char date[] = "2025-3-9 7:05:%012.9f";
	static const struct clock clocks[] = {
		{"TimeInSeconds", "%.6f", 0, 1},
		{"TimeInSeconds", date, 3, 1},
		{"TimeInMs", "%.4f", 0, 1e3},
		{"TimeInQPC", "%.0f", 2466961604351, 1e7},
		{"TimeInQPC", "%.0f", 2466961604351, 3.9e6},
		{"TimeInDateTime", date, 3, 1},
		{"Time", "%g", 0, 1, true},
		{"CPUStartTime", "%g", 0, 1, true},
		{"CPUStartTime", "%.4f", 0, 1e3, true},
		{"CPUStartTimeInMs", "%.4f", 0, 1e3, true},
		{"CPUStartTimeInSeconds", "%.4f", 0, 1, true},
		{"CPUStartQPC", "%.0f", 2466961604351, 1e7, true},
		{"CPUStartQPCTime", "%.4f", 246696160, 1e3, true},
		{"CPUStartQPCTimeInMs", "%.4f", 246696160, 1e3, true},
		{"CPUStartDateTime", date, 3, 1, true},
	};
	for (size_t i = 0; i < sizeof(clocks) / sizeof(*clocks); i++) {
		const struct clock *clock = &clocks[i];
		FILE *log = create_file("log.csv");
		fprintf(log, "Application,%s,%s\n", clock->heading,
			clock->at_start ? "FrameTime" : "MsBetweenPresents");
		double time_s = 0;
		for (int frame = 1; frame <= 60; frame++) {
			int ms = frame == 31 ? 50 : 20;
			/* Only the clock tells of the gap of 2 s. */
			time_s += ms / 1e3 + (frame == 50 ? 2 : 0);
			double reading_s =
				time_s - (clock->at_start ? ms / 1e3 : 0);
			fprintf(log, "game.exe,%s,%d\n",
				format(clock->pattern,
					clock->zero +
						reading_s * clock->per_second),
				ms);
		}
		fclose(log);
		struct json_object *report = REPORT("log.csv");
		cr_expect_float_eq(number_at(report, "/hitches/0/time_s"), 0.65,
			1e-5, "clock %zu", i);
		cr_expect_float_eq(number_at(report, "/until_s"), 3.23, 1e-5,
			"clock %zu", i);
	}
}

Test(other_tools, ocat_describes_the_machine_in_its_first_row_only) {
	write_file("log.csv",
		"Application,TimeInSeconds,MsBetweenPresents,Motherboard,OS,Processor,GPU\n"
		"game.exe,0.02,20,Board,Windows,Zen 2,Navi,a second GPU\n"
		"game.exe,0.04,20\ngame.exe,0.06,20\n");
	struct run ran = COMMAND("report", "--json", "log.csv");
	cr_expect_str_empty(ran.err);
	expect_number(json_of(ran), "/frames", 3);
	cr_expect_str_eq(text_at(json_of(ran), "/gpu"), "Navi");
}

Test(other_tools, a_summary_points_to_its_log) {
	write_file("game_summary.csv", "0.1% Min FPS,Average FPS\n40.0,59.0\n");
	write_file("pmcap-stats.csv",
		"Duration;Total Frames;Average FPS\n1;60;60\n");
	expect_refusal(
		COMMAND("report", "game_summary.csv"), "the log is game.csv");
	expect_refusal(
		COMMAND("report", "pmcap-stats.csv"), "the log is pmcap.csv");
}

Test(other_tools, a_junk_cell_does_not_spoil_a_mean) {
	static const char *const files[] = {
		"fps,frametime,gpu_power\n50,20,30\n50,20,4294967295\n50,20,10\n",
		"fps,frametime,gpu_load\n50,20,30\n50,20,655\n50,20,10\n",
		"MsBetweenPresents,MsUntilDisplayed\n20,30\n20,1844674407370950\n20,10\n",
	};
	for (size_t i = 0; i < 3; i++) {
		write_file("log.csv", files[i]);
		struct run ran = COMMAND("report", "--json", "log.csv");
		EXPECT_IN(ran.err, "cannot be a reading");
		expect_number(json_of(ran), "/frames", 3);
		expect_number(json_of(ran), "/counters/0/mean", 20);
	}
}

Test(other_tools, a_frame_of_no_length_is_unknown) {
	write_file("log.csv", "fps,frametime\ninf,0\n50,20\n50,20\n");
	expect_number(REPORT("log.csv"), "/fps/average", 50);
}

Test(other_tools, a_compositor_is_not_the_game) {
	write_file("log.csv",
		"Application,MsBetweenPresents\ndwm.exe,5\ndwm.exe,5\ndwm.exe,5\ngame.exe,20\n");
	cr_expect_str_eq(text_at(REPORT("log.csv"), "/program"), "game.exe");
	expect_number(REPORT("--surface=1", "log.csv"), "/frame_ms/mean", 5);
}

Test(other_tools, a_spreadsheets_total_is_no_frame) {
	static const char own[] =
		"frame,surface,time_s,frame_ms\n1,1,0.01,10\n2,1,0.02,10\n"
		"3,1,0.03,10\n4,1,0.04,10\n5,1,0.05,10\n";
	static const char mangohud[] =
		"fps,frametime,elapsed\n100,10,1e7\n100,10,2e7\n"
		"100,10,3e7\n100,10,4e7\n100,10,5e7\n";
	static const char *const cases[][2] = {
		{own, "Total,,,50\n"},
		{own, ",,,50\nAverage,1,0.03,10\n"},
		{own, "15,5,0.15,50\n"},
		{mangohud, "Sum,50,15e7\n"},
		{mangohud, "100,10,\n"},
		{mangohud, "500,50,15e7\n"},
		{"frame_ms\n10\n10\n10\n10\n10\n", "50\n"},
	};
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		write_file("log.csv", format("%s%s", cases[i][0], cases[i][1]));
		struct run ran = COMMAND("report", "--json", "log.csv");
		EXPECT_IN(ran.err, "line 7: this row is a total");
		expect_number(json_of(ran), "/frames", 5);
		expect_number(json_of(ran), "/frame_ms/max", 10);
	}
	write_file("log.csv", format("%s6,1,0.1,50\n", own));
	expect_number(REPORT("log.csv"), "/frame_ms/max", 50);
}
