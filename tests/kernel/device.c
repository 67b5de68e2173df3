#include <criterion/criterion.h>
#include <string.h>

#include "tests/kernel/machine.h"

/* GPU n is at 10 * (n + 1) degrees. */
static void add_gpus(const char *const *drivers) {
	for (int n = 0; drivers[n]; n++) {
		const char *device =
			add_gpu(n, drivers[n], format("0000:0%x:00.0", 10 + n));
		put(format("%s/hwmon/hwmon%d/temp1_input", device, n),
			format("%d0000\n", n + 1));
	}
}

static void expect_gpu(struct play settings, int n) {
	struct table log = play(settings).log;
	expect_cell(&log, 1, "gpu_temp_c", 10 * (n + 1));
	expect_text(source_status("sysfs"),
		format("0000:0%x:00.0 (renderD%d)", 10 + n, 128 + n));
}

Test(device, a_software_renderer_takes_no_gpu) {
	add_gpus(LIST("i915"));
	at_frame(1, "open client-128-1 101");
	struct outcome game =
		play((struct play){.counters = "default,gpu_temp_c"});
	cr_expect(!table_has(&game.log, "gpu_temp_c"));
	expect_text(game.messages, "renders on the CPU");
}

Test(device, the_renderer_tells_two_vendors_apart) {
	add_gpus(LIST("i915", "radeon"));
	expect_gpu((struct play){.renderer = "AMD TURKS"}, 1);
	expect_gpu((struct play){.renderer = "Mesa Intel(R) HD Graphics"}, 0);
}

Test(device, a_gpu_outside_drm_does_not_take_its_neighbours_figures) {
	add_gpus(LIST("i915"));
	struct table log =
		play((struct play){.renderer = "AMD Radeon HD 7900"}).log;
	cr_expect(!table_has(&log, "gpu_temp_c"));
}

Test(device, an_open_node_tells_twins_apart) {
	add_gpus(LIST("i915", "i915"));
	at_frame(1, "open client-129-1 101");
	expect_gpu((struct play){.renderer = "Intel Arc"}, 1);
}

Test(device, twins_that_nothing_tells_apart_are_left_to_the_user) {
	add_gpus(LIST("i915", "i915"));
	struct outcome game = play((struct play){.renderer = "Intel Arc"});
	cr_expect(!table_has(&game.log, "gpu_temp_c"));
	cr_expect_eq(occurrences(game.messages,
			     "set GPUPROF_DEVICE to /dev/dri/renderD128 or "
			     "/dev/dri/renderD129"),
		1, "%s", game.messages);
}

Test(device, the_user_may_name_it_in_any_usual_way) {
	add_gpus(LIST("i915", "radeon"));
	const char *const *names =
		LIST("/dev/dri/renderD129", "card1", "0000:0b:00.0", "0B:00.0");
	for (; *names; names++) {
		expect_gpu((struct play){.renderer = "Intel",
				   .variable =
					   format("GPUPROF_DEVICE=%s", *names)},
			1);
	}
}

Test(device, a_wrong_name_is_refused_and_nothing_is_guessed) {
	add_gpus(LIST("i915"));
	struct outcome game = play((struct play){
		.renderer = "Intel", .variable = "GPUPROF_DEVICE=card7"});
	cr_expect(!table_has(&game.log, "gpu_temp_c"));
	expect_text(game.messages, "GPUPROF_DEVICE=card7 names no GPU");
}
