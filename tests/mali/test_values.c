/* Each name gives the right number, on each GPU. */
#include <criterion/criterion.h>
#include <glob.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/mali/play.h"

#define GOLDEN SOURCE_DIR "/tests/mali/golden/"
#define DATA SOURCE_DIR "/mali/data/"

static void expect_cells(const struct capture *capture, const char *file,
	const char *column, const char *text) {
	double expected = atof(text);
	bool whole = !strpbrk(text, ".e");
	for (size_t row = 1; row < capture->log.rows; row++) {
		double cell = table_number(&capture->log, row, column);
		cr_assert(
			whole ? cell == expected
			      : fabs(cell - expected) <= 1e-6 * fabs(expected),
			"%s, %s: %f is not %s", file, column, cell, text);
	}
}

static void expect_golden(const char *file, struct play how) {
	struct tsv_row *rows = tsv_read(format(GOLDEN "%s", file));
	/* The hardware names in a .v1 file only say where a value is from. */
	size_t names = strstr(file, ".v1.") ? 1 : 2;
	how.counters = "";
	for (struct tsv_row *row = rows; row; row = row->next) {
		how.counters = format("%s,%s,%s", how.counters, row->cells[0],
			names > 1 ? row->cells[1] : "");
	}
	struct capture capture = play(how);
	cr_assert_str_empty(capture.run.err, "%s: %s", file, capture.run.err);
	cr_assert_eq(capture.log.rows, 6);
	for (struct tsv_row *row = rows; row; row = row->next) {
		for (size_t i = 0; i < names && row->cells[i][0]; i++) {
			expect_cells(
				&capture, file, row->cells[i], row->cells[2]);
		}
	}
}

static void expect_all_golden(const char *fault) {
	glob_t files;
	cr_assert_eq(glob(GOLDEN "*.tsv", 0, NULL, &files), 0);
	cr_assert_eq(files.gl_pathc, 12);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		const char *file = files.gl_pathv[i] + strlen(GOLDEN);
		expect_golden(file,
			(struct play){strndup(file, strcspn(file, ".")),
				.fault = fault});
	}
}

Test(values, every_golden_file) {
	expect_all_golden(NULL);
}

Test(values, junk_and_gaps_between_cores_change_nothing) {
	expect_all_golden("gaps");
}

Test(values, panfrost_gives_what_kbase_gives) {
	expect_golden("g52-vinstr.tsv",
		(struct play){"g52-panfrost", .fault = "gaps"});
	expect_golden("t860-vinstr.tsv", (struct play){"t860-panfrost"});
}

struct shape {
	uint32_t cores, caches; /* masks of those that count */
};

/* The stand-in writes where a value is from into its low 15 bits. */
static uint64_t place_sum(
	const char *block, uint64_t index, struct shape shape) {
	const struct {
		const char *name;
		uint32_t instances;
	} blocks[] = {{"fe", 1}, {"tiler", 1}, {"mem", shape.caches},
		{"core", shape.cores}};
	uint64_t sum = 0;
	for (uint64_t type = 0; type < GP_LENGTH(blocks); type++) {
		for (uint64_t bit = 0; bit < 32; bit++) {
			if (strcmp(block, blocks[type].name) == 0 &&
				blocks[type].instances >> bit & 1) {
				sum += type << 12 | bit << 7 | index;
			}
		}
	}
	return sum % 32768;
}

static uint64_t place_of(const struct table *log, const char *name, int scale) {
	uint64_t value = strtoull(table_text(log, 1, name), NULL, 10);
	return value % scale == 0 ? value / scale % 32768 : UINT64_MAX;
}

static void expect_gpu(char *const gpu[], const struct tsv_row *counters) {
	const char *profile = "g77-vinstr";
	struct shape shape = {0x70337, 0xf};
	if (strcmp(gpu[4], "128") == 0) {
		profile = "g1-kinstr";
		shape.cores = 0x85550555;
	} else if (strcmp(gpu[6], "4") == 0) {
		profile = "xu4-legacy";
		shape = (struct shape){0x3f, 0x3};
	}
	bool t720 = strcmp(gpu[3], "t720") == 0;
	struct capture capture = play((struct play){
		profile,
		format("Mali*,Tiles,Pixels,GpuCycles,VertexComputeCycles,FragmentCycles,"
		       "VertexComputeJobs,FragmentJobs,LateZTests,%s",
			t720 ? "" : "Instructions"),
		.env = LIST(format("MALISIM_GPU_ID=%s", gpu[0])),
	});
	const struct table *log = &capture.log;
	cr_assert_str_empty(capture.run.err, "%s: %s", gpu[1], capture.run.err);
	for (size_t column = 0; column < log->columns; column++) {
		cr_assert_str_not_empty(table_text(log, 1, log->cells[column]),
			"%s, %s", gpu[1], log->cells[column]);
	}
	int tiles_index = strcmp(gpu[2], "Midgard") == 0 ? 20 : 18;
	cr_assert_eq(place_of(log, "Tiles", 1),
		place_sum("core", t720 ? 15 : tiles_index, shape), "%s",
		gpu[1]);

	for (const struct tsv_row *row = counters; row; row = row->next) {
		char *const *cells = row->cells;
		if (strstr(format(",%s,", cells[0]), format(",%s,", gpu[3]))) {
			cr_assert_eq(place_of(log, cells[1], atoi(cells[5])),
				place_sum(cells[3], atoi(cells[4]), shape),
				"%s, %s", gpu[1], cells[1]);
		}
	}
}

Test(values, every_gpu_reads_the_places_in_its_table) {
	struct tsv_row *counters = tsv_read(DATA "counters.tsv")->next;
	size_t tested = 0;
	for (struct tsv_row *row = tsv_read(DATA "gpus.tsv")->next; row;
		row = row->next) {
		expect_gpu(row->cells, counters);
		tested++;
	}
	cr_assert_geq(tested, 30);
}

Test(values, the_t820_has_its_own_tiler_counters) {
	struct capture capture =
		play((struct play){"t860-vinstr", "TI_PRIM_VISIBLE,TI_ACTIVE",
			.env = LIST("MALISIM_GPU_ID=0x0820")});
	cr_expect_eq(place_of(&capture.log, "TI_PRIM_VISIBLE", 1), 4096 + 11);
	cr_expect_eq(place_of(&capture.log, "TI_ACTIVE", 1), 4096 + 22);
}

static double cell(const struct capture *capture, const char *column) {
	return table_number(&capture->log, 1, column);
}

/* The words of Tiles, GpuCycles, TilerCycles and read beats, from kbase. */
static const struct family {
	uint64_t tiles, cycles, tiler, beats, task_pixels;
} t620 = {20, 6, 45, 31, 256}, t720 = {15, 4, 22, 5, 256},
  t860 = {20, 6, 45, 31, 1024}, g31 = {18, 6, 4, 32, 1024};

Test(values, real_boards_under_each_of_their_drivers) {
	const struct {
		const char *profile;
		struct family family;
		struct shape shape;
	} boards[] = {
		{"rk3399-uk", t860, {0xf, 1}},
		{"rk3399-legacy", t860, {0xf, 1}},
		{"rk3399-vinstr", t860, {0xf, 1}},
		{"rk3399-panfrost", t860, {0xf, 1}},
		{"rk3326-legacy", g31, {0x1, 1}},
		{"h700-vinstr", g31, {0x1, 1}},
		{"h700-panfrost", g31, {0x1, 1}},
		{"exynos5250-uk", t620, {0xf, 1}},
		{"exynos5250-panfrost", t620, {0xf, 1}},
		{"xu4-legacy", t620, {0x3f, 0x3}},
		{"xu4-panfrost", t620, {0xf, 1}},
		{"h6-legacy", t720, {0x3, 1}},
		{"h6-panfrost", t720, {0x3, 1}},
	};
	for (size_t i = 0; i < GP_LENGTH(boards); i++) {
		const char *name = boards[i].profile;
		struct family family = boards[i].family;
		struct shape shape = boards[i].shape;
		struct capture capture = play((struct play){name,
			"default,TilerCycles,JS0_TASKS,MaliConfigCoreCount,MaliConfigL2CacheCount",
			"gaps"});
		const struct table *log = &capture.log;
		cr_assert_str_empty(
			capture.run.err, "%s: %s", name, capture.run.err);
		cr_expect_eq(table_filled(log, "Tiles"), 5, "%s", name);
		cr_expect_eq(place_of(log, "Tiles", 1),
			place_sum("core", family.tiles, shape), "%s", name);
		cr_expect_eq(place_of(log, "GpuCycles", 1),
			place_sum("fe", family.cycles, shape), "%s", name);
		cr_expect_eq(place_of(log, "TilerCycles", 1),
			place_sum("tiler", family.tiler, shape), "%s", name);
		cr_expect_eq(place_of(log, "ExternalMemoryReadBytes", 16),
			place_sum("mem", family.beats, shape), "%s", name);
		cr_expect_eq(cell(&capture, "Pixels"),
			family.task_pixels * cell(&capture, "JS0_TASKS"), "%s",
			name);
		cr_expect_eq(cell(&capture, "MaliConfigCoreCount"),
			__builtin_popcount(shape.cores), "%s", name);
		cr_expect_eq(cell(&capture, "MaliConfigL2CacheCount"),
			__builtin_popcount(shape.caches), "%s", name);
	}
}

Test(values, the_vinstr_ring_maps_with_any_number_of_blocks) {
	for (uint32_t cores = 1; cores <= 0xffff; cores = cores << 1 | 1) {
		struct capture capture = play((struct play){"h700-vinstr",
			.env = LIST(format("MALISIM_CORES=%u", cores)),
			.game = NULL_GAME("2", "0")});
		cr_assert_str_empty(
			capture.run.err, "%x: %s", cores, capture.run.err);
		cr_expect_eq(place_of(&capture.log, "Tiles", 1),
			place_sum("core", 18, (struct shape){cores}), "%x",
			cores);
	}
}

Test(values, cores_that_the_driver_overlooks_give_no_partial_sum) {
	struct capture capture = play(
		(struct play){"xu4-vinstr", "Tiles,GpuCycles,Pixels", "gaps"});
	expect_message(&capture.run, LIST("second core group"));
	cr_expect_eq(table_filled(&capture.log, "Tiles"), 0);
	cr_expect_eq(table_filled(&capture.log, "GpuCycles"), 5);
	cr_expect_eq(table_filled(&capture.log, "Pixels"), 5);
}

Test(values, v1_names_follow_the_queues_of_csf_gpus) {
	const char *names =
		"VertexComputeJobs,FragmentCycles,Pixels,Instructions";
	struct capture g610 = play((struct play){"g610-kinstr", names});
	cr_expect_eq(cell(&g610, "VertexComputeJobs"),
		golden("g610-kinstr", "MaliVertQueueJob") +
			golden("g610-kinstr", "MaliCompQueueJob"));
	cr_expect_eq(cell(&g610, "Instructions"),
		golden("g610-kinstr", "MaliEngArithInstr"));

	struct capture g720 = play((struct play){"g720-kinstr", names});
	cr_expect_eq(cell(&g720, "FragmentCycles"),
		golden("g720-kinstr", "MaliMainQueueActiveCy"));
	cr_expect_eq(cell(&g720, "Pixels"),
		golden("g720-kinstr", "MaliMainQueueTask") * 64 * 64);
}

Test(values, sums_pass_32_bits) {
	for (const char *const *profile = LIST("g78-vinstr", "g720-kinstr");
		*profile; profile++) {
		struct capture capture = play((struct play){*profile,
			"ShaderCycles", .env = LIST("MALISIM_SCALE=400")});
		double expected = 400 * golden(*profile, "MaliCoreActiveCy");
		cr_assert_gt(expected, UINT32_MAX);
		cr_expect_eq(cell(&capture, "ShaderCycles"), expected);
	}
}

Test(values, bandwidth_is_in_bytes_of_the_real_bus) {
	/* Its bus has 64 bits. */
	struct capture capture = play((struct play){
		"g31-vinstr", "ExternalMemoryReadBytes,L2_EXT_READ_BEATS"});
	cr_expect_eq(cell(&capture, "ExternalMemoryReadBytes"),
		8 * cell(&capture, "L2_EXT_READ_BEATS"));
}

Test(values, rates_are_for_each_second_of_the_logged_interval) {
	struct capture capture = play((struct play){
		"g52-vinstr", "memory", .game = NULL_GAME("2", "100")});
	double ms = cell(&capture, "mali_sample_ms");
	cr_expect(ms >= 100 && ms < 101, "%f", ms);
	cr_expect_float_eq(cell(&capture, "MaliExtBusRdBPS") * ms / 1000 /
			golden("g52-vinstr", "MaliExtBusRdBy"),
		1, 1e-4);
}

Test(values, the_g715_avoids_its_faulty_cycle_counter) {
	struct capture capture = play((struct play){
		"g715-kinstr", "GpuCycles,GPU_ACTIVE,GPU_ITER_ACTIVE"});
	cr_expect_eq(
		cell(&capture, "GpuCycles"), cell(&capture, "GPU_ITER_ACTIVE"));
	cr_expect_neq(
		cell(&capture, "GpuCycles"), cell(&capture, "GPU_ACTIVE"));
}

Test(values, a_difference_below_zero_is_a_negative_number) {
	/* These values have few rasterised quads where a G610 counts them. */
	struct capture capture = play((struct play){"t860-vinstr",
		"MaliFragFPKKillQd,MaliFragRastQd,MaliFragEZSKillQd,"
		"MaliFragShadedQd",
		.env = LIST("MALISIM_GPU_ID=0xa007")});
	double expected = cell(&capture, "MaliFragRastQd") -
		cell(&capture, "MaliFragEZSKillQd") -
		cell(&capture, "MaliFragShadedQd");
	cr_assert_lt(expected, 0);
	cr_expect_eq(cell(&capture, "MaliFragFPKKillQd"), expected);
}

Test(values, an_idle_gpu_gives_zeros_and_no_ratios) {
	struct capture capture = play((struct play){
		"g610-kinstr", "default", .env = LIST("MALISIM_SCALE=0")});
	cr_expect_str_eq(picture(&capture.log, "GpuCycles", 0), ".#####");
	cr_expect_eq(table_filled(&capture.log, "MaliFragOverdraw"), 0);
	cr_expect_str_empty(capture.run.err);
}
