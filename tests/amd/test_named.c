/*
 * Each named counter against AMD's published formula and selectors, under the
 * rig's rule: a draw adds (selector + 1) to each instance that Mesa reads.
 */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/amd/play.h"

#define ALL_PRESETS "GPUPROF_COUNTERS=default,geometry,fragment,shader,memory"
#define FRAMES 13

/* What one draw adds to one instance of each event; 0 where there is none. */
struct events {
	double cycles, busy;
	double valu, salu, valu_cycles, salu_cycles;
	double valu_cycle_weight, simds_per_unit;
	double l2_misses, l2_requests;
	double read_bytes, write_bytes;
	bool has_l0_and_l1, has_pixel_load;
};

static const struct events gfx8 = {1, 3, 27, 31, 82, 87, 4, 4, .l2_misses = 20,
	.l2_requests = 19 + 20, .has_pixel_load = true};
static const struct events gfx9 = {1, 24, 27, 31, 72, 85, 4, 4, .l2_misses = 23,
	.l2_requests = 21 + 23, .read_bytes = 32 * 43 + 64 * (42 - 43),
	.write_bytes = 32 * (30 - 31) + 64 * 31, .has_pixel_load = true};
static const struct events gfx10 = {1, 25, 65, 61, 118, 61, 1, 2,
	.l2_misses = 36, .l2_requests = 4,
	.read_bytes = 32 * 90 + 64 * 91 + 96 * 92 + 128 * 93,
	.write_bytes = 32 * (76 - 77) + 64 * 77, .has_l0_and_l1 = true,
	.has_pixel_load = true};
static const struct events gfx10_3 = {1, 25, 65, 61, 118, 61, 1, 2,
	.l2_misses = 44, .l2_requests = 4,
	.read_bytes = 32 * 100 + 64 * 101 + 96 * 102 + 128 * 103,
	.write_bytes = 32 * (84 - 86) + 64 * 86, .has_l0_and_l1 = true};

struct chip {
	const char *name;
	const struct events *events;
	double engines, units, l2_slices;
};

/* 2303 for Mesa 23.3, as the last log's sidecar has it. */
static long mesa_version(void) {
	char *text = strstr(read_file("log.json"), " Mesa ");
	cr_assert(text);
	long major = strtol(text + strlen(" Mesa "), &text, 10);
	return 100 * major + strtol(text + 1, NULL, 10);
}

/* With a `per_draw` of 0, it must not be offered. */
static void expect_count(
	const struct table *log, const char *column, double per_draw) {
	if (per_draw == 0) {
		cr_expect_not(table_has(log, column), "%s", column);
		return;
	}
	cr_expect_geq(
		count_exact_cells(log, column, per_draw), 3, "%s", column);
	for (size_t row = 0; row < log->rows; row++) {
		cr_expect(!strchr(table_text(log, row, column), '.'));
	}
}

static void expect_ratio(
	const struct table *log, const char *column, double expected) {
	cr_expect_geq(table_filled(log, column), 3, "%s", column);
	for (size_t row = 0; row < log->rows; row++) {
		double value = table_number(log, row, column);
		cr_expect(isnan(value) || fabs(value - expected) < 0.001,
			"%s is %f, not %f", column, value, expected);
	}
}

static void expect_shaders(const struct table *log, const struct chip *chip) {
	const struct events *events = chip->events;
	double engines = chip->engines, busy = events->busy;
	double valu_load = 100 * engines * events->valu_cycles *
		events->valu_cycle_weight /
		(chip->units * events->simds_per_unit) / busy;

	expect_count(log, "gpu_active_cycles", busy);
	expect_ratio(log, "gpu_active_percent", 100 * busy / events->cycles);
	expect_count(log, "waves", 5 * engines);
	expect_count(log, "valu_instructions", events->valu * engines);
	expect_count(log, "salu_instructions", events->salu * engines);
	expect_ratio(log, "valu_instructions_per_wave", events->valu / 5);
	expect_ratio(log, "valu_busy_percent", valu_load);
	expect_ratio(log, "salu_busy_percent",
		100 * engines * events->salu_cycles / chip->units / busy);
	expect_ratio(log, "texture_busy_percent", 100 * 16 / busy);

	expect_count(log, "pixel_waves", 5 * engines);
	expect_count(log, "pixel_valu_instructions", events->valu * engines);
	expect_ratio(log, "pixel_valu_instructions_per_wave", events->valu / 5);
	if (events->has_pixel_load) {
		expect_ratio(log, "pixel_valu_busy_percent", valu_load);
	} else {
		cr_expect(!table_has(log, "pixel_valu_busy_percent"));
	}
}

static void expect_memory(const struct table *log, const struct chip *chip,
	const char *messages) {
	const struct events *events = chip->events;
	bool one_slice_read = events->has_l0_and_l1 && mesa_version() < 2303;
	double slices = one_slice_read ? 0 : chip->l2_slices;
	cr_expect_eq(occurrences(messages, "one slice"), one_slice_read);
	cr_expect_eq(
		occurrences(messages, "\n"), one_slice_read, "%s", messages);
	if (events->has_l0_and_l1) {
		expect_ratio(log, "l0_hit_percent", 100 * (1 - 19.0 / 10));
		expect_ratio(log, "l1_hit_percent", 100 * (1 - 19.0 / 15));
	} else {
		cr_expect(!table_has(log, "l0_hit_percent"));
		cr_expect(!table_has(log, "l1_hit_percent"));
	}
	expect_ratio(log, "l2_hit_percent",
		100 * (1 - events->l2_misses / events->l2_requests));
	expect_count(log, "l2_requests", events->l2_requests * slices);
	expect_count(log, "memory_read_bytes", events->read_bytes * slices);
	expect_count(log, "memory_write_bytes", events->write_bytes * slices);
}

static void expect_named_counters(struct chip chip) {
	const char *which = format("AMDRIG_CHIP=%s", chip.name);
	struct run ended;
	struct table log = play_triangles("glx", FRAMES,
		LIST(ALL_PRESETS, which, "AMDRIG_LAG=1"), &ended);
	if (chip.events == &gfx9 && mesa_version() >= 2501 &&
		table_filled(&log, "waves") == 0) {
		cr_skip_test("this Mesa does not sample GFX9's counters");
	}
	expect_shaders(&log, &chip);
	expect_memory(&log, &chip, ended.err);
	expect_ratio(
		&log, "early_z_rejected_percent", 100.0 * 179 / (178 + 179));
	double primitive_units = chip.events == &gfx10 ? 0 : chip.engines;
	double culling_units = chip.events->has_l0_and_l1 ? 0 : chip.engines;
	expect_count(&log, "primitives_in", 9 * primitive_units);
	expect_count(&log, "primitives_out", 62 * primitive_units);
	expect_count(
		&log, "primitives_culled", (15 + 55 + 56 + 57) * culling_units);
	expect_ratio(&log, "primitives_kept_percent", 100.0 * 62 / 9);

	static const char *const defaults[] = {"gpu_active_percent", "waves",
		"valu_busy_percent", "texture_busy_percent", "l2_hit_percent",
		"primitives_in"};
	log = play_triangles("glx", 5, LIST(which), &ended);
	for (size_t i = 0; i < (primitive_units > 0 ? 6 : 5); i++) {
		cr_expect_eq(
			table_filled(&log, defaults[i]), 4, "%s", defaults[i]);
	}
}

Test(named, polaris10) {
	expect_named_counters((struct chip){"polaris10", &gfx8, 4, 36, 8});
}

Test(named, vega10) {
	expect_named_counters((struct chip){"vega10", &gfx9, 4, 64, 16});
}

Test(named, raven) {
	expect_named_counters((struct chip){"raven", &gfx9, 1, 11, 4});
}

Test(named, navi10) {
	expect_named_counters((struct chip){"navi10", &gfx10, 2, 40, 16});
}

Test(named, navi21) {
	expect_named_counters((struct chip){"navi21", &gfx10_3, 4, 80, 16});
}

Test(named, a_fused_off_engine_is_not_counted) {
	expect_named_counters((struct chip){"rx6800", &gfx10_3, 3, 60, 16});
}

Test(named, vangogh) {
	expect_named_counters((struct chip){"vangogh", &gfx10_3, 1, 8, 4});
}

Test(named, light_has_none) {
	struct run ended;
	struct table log = play_triangles(
		"glx", 3, LIST("GPUPROF_COUNTERS=light"), &ended);
	cr_expect(table_has(&log, "gpu_ms"));
	cr_expect_not(strstr(read_file("log.json"), "CPF."));
	cr_expect(!table_has(&log, "waves"));
}

/* Mesa 26.1 never samples on GFX9, and 22.3 does. */
Test(named, gfx9_has_true_counts_or_none_and_one_message) {
	struct run ended;
	struct table log = play_triangles("glx", 20,
		LIST("GPUPROF_COUNTERS=waves,SQ_PS.4", "AMDRIG_CHIP=vega10"),
		&ended);
	size_t filled = count_exact_cells(&log, "waves", 20) +
		count_exact_cells(&log, "SQ_PS.4", 20);
	bool told = strstr(ended.err, "does not sample");
	cr_expect_eq(filled, told ? 0 : 19, "%s", ended.err);
	cr_expect_eq(occurrences(ended.err, "\n"), told, "%s", ended.err);
	cr_expect(!told || mesa_version() >= 2501);
}

Test(named, a_frame_long_enough_to_wrap_a_count_is_empty) {
	run_profiled((struct launch){
		.argv = LIST(
			ON_RIG_DESKTOP, GAME("triangles"), "glx", "2", "1450"),
		.env = LIST("GPUPROF_COUNTERS=gpu_ms,gpu_active_cycles,SQ.4"),
	});
	struct table log = table_read("log.csv");
	cr_expect_eq(table_filled(&log, "gpu_ms"), 1);
	cr_expect_eq(table_filled(&log, "gpu_active_cycles"), 0);
	cr_expect_eq(table_filled(&log, "SQ.4"), 0);
}

Test(named, the_sidecar_and_the_report_say_when_monitors_were_on) {
	static const char *const selections[] = {
		"default", "x=2*SQ.4", "light"};
	for (size_t i = 0; i < 3; i++) {
		struct run ended;
		play_triangles("glx", 3,
			LIST(format("GPUPROF_COUNTERS=%s", selections[i])),
			&ended);
		bool on = i < 2;
		cr_expect(strstr(read_file("log.json"),
			on ? "\"monitors\": true" : "\"monitors\": false"));
		ended = run((struct launch){
			.argv = LIST(GPUPROF, "report", "log.csv")});
		cr_expect_eq(occurrences(ended.out, "monitors were on"), on,
			"%s", ended.out);
	}
	/* The first of the three logs was moved aside as this one. */
	struct run compared = run((struct launch){
		.argv = LIST(GPUPROF, "compare", "log.1.csv", "log.csv")});
	const char *said = format("%s%s", compared.out, compared.err);
	cr_expect(strstr(said, "performance monitors"), "%s", said);
}
