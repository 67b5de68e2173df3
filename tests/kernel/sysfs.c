#include <criterion/criterion.h>

#include "tests/kernel/machine.h"

static struct table play_sensors(const char *renderer, int frames) {
	return play((struct play){.renderer = renderer,
			    .counters = "gpu_*",
			    .frames = frames,
			    .pause_ms = SENSOR_PAUSE_MS})
		.log;
}

Test(sysfs, i915_tells_its_clock_and_why_it_is_low) {
	char *card = format("%s/drm/card0", add_gpu(0, "i915", "0000:00:02.0"));
	char *heat = format("%s/gt/gt0/throttle_reason_thermal", card);
	char *power = format("%s/gt/gt0/throttle_reason_pl1", card);
	put_all(card,
		LIST("gt_act_freq_mhz", "1300\n", "gt_cur_freq_mhz", "1\n",
			"gt_max_freq_mhz", "1450\n",
			"gt/gt0/throttle_reason_prochot", "0\n"));
	put(heat, "0\n");
	put(power, "0\n");
	put_at_frame(2, format("%s/gt_act_freq_mhz", card), "400\n");
	put_at_frame(2, heat, "1\n");
	put_at_frame(3, heat, "0\n");
	put_at_frame(3, power, "1\n");
	put_at_frame(4, power, "0\n");
	at_frame(4, format("remove %s", heat));

	struct table log = play_sensors("Mesa Intel(R) Xe Graphics", 4);
	expect_cell(&log, 1, "gpu_clock_mhz", 1300);
	expect_cell(&log, 2, "gpu_clock_mhz", 400);
	expect_cell(&log, 1, "gpu_clock_limit_mhz", 1450);
	static const double any[] = {0, 1, 1, EMPTY};
	static const double hot[] = {0, 1, 0, EMPTY};
	static const double capped[] = {0, 0, 1, 0};
	for (int i = 0; i < 4; i++) {
		expect_cell(&log, i + 1, "gpu_throttled", any[i]);
		expect_cell(&log, i + 1, "gpu_throttled_thermal", hot[i]);
		expect_cell(&log, i + 1, "gpu_throttled_power", capped[i]);
	}
	cr_expect(!table_has(&log, "gpu_power_w"));
}

Test(sysfs, xe_energy_becomes_power_unless_it_runs_backwards) {
	const char *device = add_gpu(0, "xe", "0000:03:00.0");
	char *energy = format("%s/hwmon/hwmon9/energy1_input", device);
	put_all(device,
		LIST("tile0/gt0/freq0/act_freq", "2400\n",
			"tile0/gt0/freq0/throttle/reason_pl2", "1\n",
			"hwmon/hwmon9/temp2_input", "61500\n",
			"hwmon/hwmon9/power1_max", "0\n",
			"hwmon/hwmon10/energy1_input", "1\n"));
	put(energy, "500000000\n");
	put_at_frame(2, energy, "520000000\n");
	put_at_frame(3, energy, "7\n");

	struct table log = play_sensors("Intel Arc", 3);
	expect_cell(&log, 1, "gpu_clock_mhz", 2400);
	expect_cell(&log, 1, "gpu_temp_c", 61.5);
	expect_cell(&log, 1, "gpu_throttled_power", 1);
	expect_cell(&log, 1, "gpu_power_limit_w", EMPTY);
	expect_cell(&log, 1, "gpu_power_w", EMPTY);
	expect_cell(&log, 3, "gpu_power_w", EMPTY);
	/* 20 joules, between readings that are a pause apart. */
	cr_expect_float_eq(table_number(&log, 1, "gpu_power_w"),
		20 / (SENSOR_PAUSE_MS / 1e3), 0.5);
}

Test(sysfs, hwmon_units_are_converted_and_bad_files_stay_empty) {
	char *hwmon = format(
		"%s/hwmon/hwmon3", add_gpu(0, "nouveau", "0000:01:00.0"));
	put_all(hwmon,
		LIST("temp1_input", "-2500\n", "power1_input", "33250000\n",
			"power1_max", "120000000\n", "in0_input", "875\n",
			"fan1_input", "1410\n"));
	put_at_frame(2, format("%s/temp1_input", hwmon), "hot\n");
	put_at_frame(2, format("%s/power1_input", hwmon), "-22\n");
	put_at_frame(2, format("%s/in0_input", hwmon), "");
	at_frame(2, format("remove %s/fan1_input", hwmon));

	struct table log = play_sensors("NV134", 2);
	static const char *const columns[] = {
		"gpu_temp_c", "gpu_power_w", "gpu_voltage_v", "gpu_fan_rpm"};
	static const double values[] = {-2.5, 33.25, 0.875, 1410};
	for (int i = 0; i < 4; i++) {
		expect_cell(&log, 1, columns[i], values[i]);
		expect_cell(&log, 2, columns[i], EMPTY);
	}
	expect_cell(&log, 2, "gpu_power_limit_w", 120);
}

static void expect_devfreq(const char *devfreq, const char *renderer) {
	put_all(devfreq,
		LIST("cur_freq", "799999987\n", "max_freq", "799999000\n",
			"available_frequencies",
			"200000000 799999987 400000000\n"));
	put_all("sys/class/thermal",
		LIST("thermal_zone0/type", "cpu-thermal\n",
			"thermal_zone0/temp", "99000\n", "thermal_zone1/type",
			"gpu-thermal\n", "thermal_zone1/temp", "71250\n"));
	put_at_frame(2, format("%s/max_freq", devfreq), "400000000\n");

	struct table log = play_sensors(renderer, 2);
	expect_cell(&log, 1, "gpu_clock_mhz", 800);
	expect_cell(&log, 1, "gpu_temp_c", 71.25);
	expect_cell(&log, 1, "gpu_throttled", 0);
	expect_cell(&log, 2, "gpu_throttled", 1);
	expect_cell(&log, 2, "gpu_clock_limit_mhz", 400);
}

Test(sysfs, panfrost_has_devfreq_and_a_thermal_zone) {
	add_gpu(0, "rockchip-drm", NULL);
	const char *device = add_gpu(1, "panfrost", NULL);
	expect_devfreq(format("%s/devfreq/ff9a0000.gpu", device),
		"Mali-T860 (Panfrost)");
}

Test(sysfs, msm_has_its_devfreq_on_another_device) {
	add_gpu(0, "msm_dpu", NULL);
	put("sys/class/devfreq/1d84000.ufshc/cur_freq", "1\n");
	expect_devfreq("sys/class/devfreq/5000000.gpu", "FD630");
}

Test(sysfs, a_kbase_mali_has_devfreq_outside_drm) {
	add_gpu(0, "rockchip-drm", NULL);
	expect_devfreq("sys/class/misc/mali0/device/devfreq/13000000.mali",
		"Mali-G610");
	expect_text(source_status("sysfs"), "kbase");
}

static void add_gpu_at_50_c(void) {
	put(format("%s/hwmon/hwmon0/temp1_input",
		    add_gpu(0, "nouveau", "0000:01:00.0")),
		"50000\n");
}

Test(sysfs, a_reading_fills_one_row_and_is_not_repeated) {
	add_gpu_at_50_c();
	struct table log =
		play((struct play){
			     .renderer = "NV134", .frames = 60, .pause_ms = 10})
			.log;
	/* One in each 200 ms. */
	cr_expect_eq(table_filled(&log, "gpu_temp_c"), 3);
}

Test(sysfs, a_slow_sensor_fills_the_last_row_and_not_the_first) {
	add_gpu_at_50_c();
	struct table log = play((struct play){.renderer = "NV134",
					.counters = "gpu_temp_c",
					.frames = 3,

					.variable = "FAKE_KERNEL_DELAY_MS=500"})
				   .log;
	expect_cell(&log, 1, "gpu_temp_c", EMPTY);
	expect_cell(&log, 3, "gpu_temp_c", 50);
}

Test(sysfs, a_sensor_that_is_slow_twice_is_dropped) {
	add_gpu_at_50_c();
	struct outcome game = play((struct play){.renderer = "NV134",
		.counters = "gpu_temp_c",
		.frames = 4,
		.pause_ms = 2 * SENSOR_PAUSE_MS,
		.variable = "FAKE_KERNEL_DELAY_MS=60"});
	cr_expect_eq(table_filled(&game.log, "gpu_temp_c"), 2);
	expect_cell(&game.log, 4, "gpu_temp_c", EMPTY);
	cr_expect_eq(occurrences(game.messages, "so slow"), 1);
}

Test(sysfs, each_window_gets_its_own_readings) {
	add_gpu_at_50_c();
	struct table log = play((struct play){.renderer = "NV134",
					.counters = "gpu_temp_c",
					.frames = 3,
					.pause_ms = 2 * SENSOR_PAUSE_MS,
					.windows = 2,
					.variable = "FAKE_KERNEL_DELAY_MS=10"})
				   .log;
	cr_expect_eq(table_filled(&log, "gpu_temp_c"), 3 * 2);
}

Test(sysfs, a_sensor_that_hangs_is_waited_for_only_in_its_first_second) {
	add_gpu_at_50_c();
	struct outcome game = play((struct play){.renderer = "NV134",
		.counters = "gpu_temp_c",
		.frames = 4,
		.pause_ms = 500,

		.variable = "FAKE_KERNEL_DELAY_MS=60000"});
	cr_expect_lt(game.closing_ms, 10);
	cr_expect_eq(game.log.rows, 4);
	cr_expect_eq(table_filled(&game.log, "gpu_temp_c"), 0);
}
