#include <criterion/criterion.h>
#include <string.h>

#include "tests/amd/rig/launch.h"
#include "tests/kernel/machine.h"

static void add_card(int index, const char *celsius) {
	put_all(format("nvml/%d", index),
		LIST("graphics_mhz", "1905", "sm_mhz", "1", "memory_mhz",
			"7001", "celsius", celsius, "milliwatts", "215500",
			"limit_milliwatts", "220000", "load", "97",
			"used_bytes", "6442450944", "reasons", "0x1"));
}

static struct outcome play_nvidia(struct play settings) {
	settings.renderer = "NVIDIA GeForce RTX 3070/PCIe/SSE2";
	settings.vendor = "NVIDIA Corporation";
	if (!settings.counters) {
		settings.counters = "default,gpu_temp_c";
	}
	return play(settings);
}

Test(nvml, logs_sensors_and_throttling_until_the_gpu_is_lost) {
	add_card(0, "83");
	put_at_frame(2, "nvml/0/reasons", "0x20");
	put_at_frame(3, "nvml/0/reasons", "0x4");
	put_at_frame(3, "nvml/0/instant_milliwatts", "90250");
	put_at_frame(3, "nvml/0/celsius", "lost");
	struct table log = play_nvidia((struct play){.counters = "gpu_*",
					       .frames = 3,
					       .pause_ms = SENSOR_PAUSE_MS})
				   .log;
	expect_cell(&log, 1, "gpu_clock_mhz", 1905);
	expect_cell(&log, 1, "gpu_mem_clock_mhz", 7001);
	expect_cell(&log, 1, "gpu_temp_c", 83);
	expect_cell(&log, 1, "gpu_power_w", 215.5);
	expect_cell(&log, 1, "gpu_power_limit_w", 220);
	expect_cell(&log, 1, "gpu_load_percent", 97);
	expect_cell(&log, 1, "gpu_vram_used_bytes", 6442450944);
	for (int frame = 1; frame <= 3; frame++) {
		expect_cell(&log, frame, "gpu_throttled", frame > 1);
		expect_cell(&log, frame, "gpu_throttled_thermal", frame == 2);
		expect_cell(&log, frame, "gpu_throttled_power", frame == 3);
	}
	expect_cell(&log, 3, "gpu_temp_c", EMPTY);
	expect_cell(&log, 3, "gpu_power_w", 90.25);
	const char *calls = read_file("nvml-calls");
	cr_expect_eq(occurrences(calls, "reasons"), occurrences(calls, "load"));
}

Test(nvml, the_presets_ask_only_for_load_and_memory) {
	add_card(0, "83");
	struct table log =
		play_nvidia((struct play){.counters = "default,light"}).log;
	expect_cell(&log, 1, "gpu_load_percent", 97);
	cr_expect_str_eq(read_file("nvml-calls"), "init\nload\nused_bytes\n");
}

Test(nvml, is_loaded_only_for_its_own_gpu_and_counters) {
	add_card(0, "83");
	play_nvidia((struct play){.counters = "gpu_ms"});
	add_gpu(0, "i915", "0000:00:02.0");
	add_gpu(1, "nvidia", "0000:01:00.0");
	play((struct play){.renderer = "Mesa Intel(R) UHD Graphics"});
	cr_expect(!file_exists("nvml-started"));
}

Test(nvml, finds_the_second_card_by_its_address) {
	add_card(0, "30");
	add_card(1, "70");
	put("nvml/1/address", "0000:02:00.0");
	add_gpu(0, "i915", "0000:00:02.0");
	add_gpu(1, "nvidia", "0000:02:00.0");
	struct table log = play_nvidia((struct play){0}).log;
	expect_cell(&log, 1, "gpu_temp_c", 70);
	expect_text(source_status("nvml"), "nvidia 0000:02:00.0");
}

/* The rig lends its UUID: PCI bus 3, in the second of four words. */
Test(nvml, finds_the_second_card_by_the_contexts_uuid) {
	add_card(0, "30");
	add_card(1, "70");
	put("nvml/1/uuid", "GPU-00000000-0300-0000-0000-000000000000");
	run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, SCRIPTED, "glx", "1", "0"),
		.env = LIST("force_gl_vendor=NVIDIA Corporation",
			"force_gl_renderer=NVIDIA GeForce RTX 3070/PCIe/SSE2",
			"GPUPROF_COUNTERS=gpu_temp_c",
			"LD_LIBRARY_PATH=" KERNEL_TESTS),
	});
	struct table log = table_read("log.csv");
	expect_cell(&log, 1, "gpu_temp_c", 70);
}

Test(nvml, does_not_guess_between_two_cards) {
	add_card(0, "30");
	add_card(1, "70");
	put("nvml/1/address", "0000:02:00.0");
	struct outcome game = play_nvidia((struct play){0});
	expect_cell(&game.log, 1, "gpu_temp_c", EMPTY);
	expect_text(game.messages, "set GPUPROF_DEVICE");

	game = play_nvidia(
		(struct play){.variable = "GPUPROF_DEVICE=0000:02:00.0"});
	expect_cell(&game.log, 1, "gpu_temp_c", 70);
}

Test(nvml, says_once_what_a_card_does_not_support) {
	put("nvml/0/celsius", "60");
	struct outcome game =
		play_nvidia((struct play){.counters = "gpu_temp_c,gpu_power_w",
			.frames = 2,
			.pause_ms = SENSOR_PAUSE_MS});
	expect_cell(&game.log, 2, "gpu_temp_c", 60);
	expect_cell(&game.log, 2, "gpu_power_w", EMPTY);
	cr_expect_eq(occurrences(game.messages, "gpu_power_w stays empty"), 1);
}

Test(nvml, says_why_it_does_not_load_or_start) {
	put("nvml/init", "9");
	struct outcome game = play_nvidia((struct play){0});
	expect_cell(&game.log, 1, "gpu_temp_c", EMPTY);
	expect_text(game.messages, "Driver Not Loaded");

	put("broken/libnvidia-ml.so.1", "");
	game = play_nvidia((struct play){.variable = "LD_LIBRARY_PATH=broken"});
	expect_cell(&game.log, 1, "gpu_temp_c", EMPTY);
	expect_text(game.messages, "install the driver's");
}
