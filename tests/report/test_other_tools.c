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
	EXPECT_IN(COMMAND("report", "log.csv").out, "The rows are samples");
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
