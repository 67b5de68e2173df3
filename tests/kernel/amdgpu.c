/* On real radeonsi. The rig's draws take 10 us each; its sensors are fixed. */
#include <criterion/criterion.h>
#include <stdint.h>
#include <string.h>

#include "tests/amd/rig/launch.h"
#include "tests/kernel/machine.h"

#define DEVICE "root/sys/devices/pci0000:00/0000:03:00.0"
#define BIT(n) (UINT64_C(1) << (n))

static void make_tree(void) {
	cr_assert_eq(run((struct launch){.argv = LIST(RIG_MAKE_TREE, "root")})
			     .status,
		0);
}

static struct outcome play_on_rig(
	const char *api, int frames, const char *variable) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, SCRIPTED, api,
			format("%d", frames), format("%d", SENSOR_PAUSE_MS)),
		.env = LIST("AMDRIG_CHIP=navi31",
			format("AMDRIG_ROOT=%s/root", scratch()), variable),
		.preload = KERNEL_TESTS "/libgpureset.so",
	});
	return (struct outcome){table_read("log.csv"), game.err};
}

Test(amdgpu, rdna3_logs_gpu_time_busy_time_and_sensors_by_default) {
	run_profiled((struct launch){
		.argv = LIST(
			ON_RIG_DESKTOP, GAME("triangles"), "glx", "20", "30"),
		/* The rig charges a frame when Mesa's thread submits it. */
		.env = LIST("AMDRIG_CHIP=navi31", "GPUPROF_SYNC=1"),
	});
	struct table log = table_read("log.csv");
	int exact = 0;
	for (int frame = 2; frame <= 20; frame++) {
		expect_cell(&log, frame, "gpu_ms", frame * 0.01);
		double busy = table_number(&log, frame - 1, "gpu_busy_ms");
		exact += fabs(busy - frame * 0.01) < 0.0005;
	}
	cr_expect(exact >= 5, "%d frames have their busy time", exact);
	expect_where_filled(&log, 1, 20, "gpu_temp_c", 55);
	expect_where_filled(&log, 1, 20, "gpu_power_w", 35);
	expect_where_filled(&log, 1, 20, "gpu_load_percent", 42);
	expect_where_filled(&log, 1, 20, "gpu_clock_mhz", 2371);
	cr_expect(table_filled(&log, "gpu_vram_used_bytes") > 0);
	cr_expect(table_filled(&log, "gpu_memory_bytes") > 0);
	expect_text(source_status("fdinfo"), "amdgpu 0000:03:00.0");
}

Test(amdgpu, a_reset_empties_the_cells_while_it_lasts) {
	make_tree();
	put_at_frame(2, "resetting", "");
	at_frame(3, "remove resetting");
	struct table log = play_on_rig("egl", 3, NULL).log;
	expect_cell(&log, 1, "gpu_temp_c", 55);
	expect_cell(&log, 2, "gpu_temp_c", EMPTY);
	expect_cell(&log, 3, "gpu_temp_c", 55);
}

Test(amdgpu, sensors_without_power_management_are_explained_once) {
	make_tree();
	put("no-dpm", "");
	struct outcome game = play_on_rig("glx", 2, NULL);
	cr_expect_eq(table_filled(&game.log, "gpu_temp_c"), 0);
	cr_expect_eq(table_filled(&game.log, "gpu_vram_used_bytes"), 2);
	cr_expect_eq(
		occurrences(game.messages, "refuses to read its sensors"), 1);
}

Test(amdgpu, power_has_hwmons_fractions_of_a_watt) {
	make_tree();
	put(DEVICE "/hwmon/hwmon1/power1_input", "4750000\n");
	struct table log = play_on_rig("glx", 1, NULL).log;
	expect_cell(&log, 1, "gpu_power_w", 4.75);
}

Test(amdgpu, a_fiji_gives_its_power_only_on_request) {
	make_tree();
	put(DEVICE "/device", "0x7300\n");
	put(DEVICE "/hwmon/hwmon1/power1_input", "150000000\n");
	struct table log = play_on_rig("egl", 1, NULL).log;
	expect_cell(&log, 1, "gpu_temp_c", 55);
	cr_expect_not(table_has(&log, "gpu_power_w"));
	log = play_on_rig("egl", 1, "GPUPROF_COUNTERS=gpu_power_w").log;
	expect_cell(&log, 1, "gpu_power_w", 150);
}

#define TWIN "root/sys/class/drm/renderD127/device"
#define NO_UUID "MESA_EXTENSION_OVERRIDE=-GL_EXT_memory_object"

static void expect_second_radeon(const char *api, const char *variable) {
	put(TWIN "/uevent", "DRIVER=amdgpu\nPCI_SLOT_NAME=0000:02:00.0\n");
	/* With the rig's own minor, it seems to be open in the game too. */
	put(TWIN "/drm/card128/dev", "226:128\n");
	struct table log = play_on_rig(api, 1, variable).log;
	expect_cell(&log, 1, "gpu_temp_c", 55);
	expect_text(source_status("amdgpu"), "0000:03:00.0");
}

Test(amdgpu, the_uuid_tells_two_of_one_model_apart) {
	make_tree();
	put(TWIN "/device", ""); /* the rig fills in its own id */
	expect_second_radeon("glx", NULL);
}

Test(amdgpu, glx_tells_two_models_apart) {
	make_tree();
	expect_second_radeon("glx", NO_UUID);
}

Test(amdgpu, egl_names_the_device) {
	make_tree();
	expect_second_radeon("gles2", NO_UUID);
}

/* Offsets are those of struct gpu_metrics_v* in Linux 6.12. */
struct metrics {
	uint8_t format, revision;
	uint16_t size;
	size_t offset;
	uint64_t field;
	uint16_t hotspot_c;
	double thermal, power; /* expected */
};

static void put_metrics(int frame, const struct metrics *metrics) {
	uint8_t bytes[264] = {metrics->size & 0xff, metrics->size >> 8,
		metrics->format, metrics->revision};
	memcpy(bytes + 6, &metrics->hotspot_c, sizeof(metrics->hotspot_c));
	memcpy(bytes + metrics->offset, &metrics->field, sizeof(uint64_t));
	put_bytes(format("metrics-%d", frame), bytes, metrics->size);
	at_frame(
		frame, format("move metrics-%d " DEVICE "/gpu_metrics", frame));
}

Test(amdgpu, throttling_is_read_from_each_layout_of_gpu_metrics) {
	static const struct metrics frames[] = {
		{1, 3, 120, 112, 0, 60, 0, 0},
		{1, 3, 120, 112, BIT(0), 60, 0, 1}, /* package power */
		{1, 3, 120, 112, BIT(36), 41, 0, 0}, /* a cold hotspot */
		{1, 3, 120, 112, BIT(36), 110, 1, 0},
		{2, 2, 128, 120, BIT(32) | BIT(5), 0, 1, 1},
		{2, 4, 168, 120, BIT(33), 0, 0, 0}, /* the CPU's heat */
		{2, 2, 128, 120, UINT64_MAX, 0, EMPTY, EMPTY},
		{9, 0, 128, 120, 0, 0, EMPTY, EMPTY},
		{3, 0, 264, 248, 5, 0, EMPTY, EMPTY}, /* the GPU's heat */
		{3, 0, 264, 248, 9, 0, 1, 0},
		{3, 0, 264, 248, 9, 0, 0, 0},
	};
	int count = sizeof(frames) / sizeof(frames[0]);
	make_tree();
	for (int i = 0; i < count; i++) {
		put_metrics(i + 1, &frames[i]);
	}
	struct table log = play_on_rig("glx", count, NULL).log;
	for (int i = 0; i < count; i++) {
		expect_cell(&log, i + 1, "gpu_throttled_thermal",
			frames[i].thermal);
		expect_cell(
			&log, i + 1, "gpu_throttled_power", frames[i].power);
	}
}

Test(amdgpu, a_layout_without_throttling_is_explained_once) {
	make_tree();
	put_metrics(1, &(struct metrics){2, 1, 120, 112});
	struct outcome game = play_on_rig("glx", 2, NULL);
	cr_expect_eq(table_filled(&game.log, "gpu_throttled_power"), 0);
	cr_expect_eq(occurrences(game.messages, "not tell of throttling"), 1);
}

Test(amdgpu, the_game_always_gets_the_lowest_free_descriptor) {
	make_tree();
	put(DEVICE "/hwmon/hwmon1/temp2_input", "70000\n");
	put_metrics(1, &(struct metrics){1, 3, 120, 112});
	run_profiled((struct launch){
		.argv = LIST(ON_RIG_DESKTOP, SCRIPTED, "glx", "130", "20"),
		.env = LIST("AMDRIG_CHIP=navi31", "CHURN=30",
			format("AMDRIG_ROOT=%s/root", scratch()),
			"MESA_SHADER_CACHE_DISABLE=true",
			"GPUPROF_COUNTERS=gpu_busy_ms,gpu_hotspot_c,gpu_throttled"),
	});
	struct table log = table_read("log.csv");
	expect_where_filled(&log, 30, 130, "gpu_hotspot_c", 70);
	expect_where_filled(&log, 30, 130, "gpu_throttled", 0);
	cr_expect_gt(table_filled(&log, "gpu_busy_ms"), 0);
}
