#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/drivers/game.h"
#include "tests/drivers/kernel/counts.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

#define ON_GPU SOURCE_DIR "/tests/drivers/on-gpu"
#define FRAMES 30

struct gpu {
	const char *name; /* for on-gpu */
	const char *api;
	const char *renderer;
	bool shows_geometry;
	bool has_passes; /* unasked */
};

/* The rule holds under each of these. */
static const struct setting {
	const char *variable;
	bool draws;
	bool asks_for_passes; /* only for GPUs that have them unasked */
} settings[] = {
	{.variable = "GPUPROF_COUNTERS=default"},
	{.variable = "GPUPROF_COUNTERS=light"},
	{.variable = "GPUPROF_OVERLAY=1", .draws = true},
	{.variable = "GPUPROF_PASSES=1", .asks_for_passes = true},
};

struct played {
	struct counts counts;
	size_t complaints; /* lines on stderr that are not gpuprof's */
	const char *err;
};

static struct played play(const struct gpu *gpu, struct launch launch) {
	struct run ran = run(launch);
	cr_assert_eq(ran.status, 0, "status %d:\n%s", ran.status, ran.err);
	cr_assert(strstr(ran.out, gpu->renderer) == ran.out,
		"the renderer is not %s: %s", gpu->renderer, ran.out);

	struct counts counts;
	int found = sscanf(strchr(ran.out, '\n') + 1, GAME_COUNTS_FORMAT,
		&counts.submits, &counts.passes, &counts.waits, &counts.stalls,
		&counts.geometry);
	cr_assert_eq(found, 5, "%s", ran.out);
	return (struct played){
		.counts = counts,
		.complaints = occurrences(ran.err, "\n") -
			occurrences(format("\n%s", ran.err), "\ngpuprof: "),
		.err = ran.err,
	};
}

/* The kernel must see what the game is known to do, or it proves nothing. */
static struct played play_bare(const struct gpu *gpu) {
	const char *frames = format("%d", FRAMES);
	struct played bare = play(gpu,
		(struct launch){.argv = LIST(ON_GPU, "--bare", gpu->name,
					frames, gpu->api)});
	cr_assert_eq(bare.counts.passes, FRAMES * GAME_PASSES);
	cr_assert_eq(bare.counts.stalls, 0);
	/* Mesa's swap waits for the frame before. */
	cr_assert_eq(bare.counts.waits, FRAMES);

	struct played finishing = play(gpu,
		(struct launch){.argv = LIST(ON_GPU, "--bare", gpu->name, "5",
					gpu->api, "finish")});
	cr_assert_geq(finishing.counts.stalls, 5);
	return bare;
}

static void expect_every_frame_logged(const char *path) {
	struct table log = table_read(path);
	cr_assert_eq(log.rows, GAME_WARM_UP_FRAMES + FRAMES);
	for (size_t row = GAME_WARM_UP_FRAMES; row < log.rows; row++) {
		cr_assert_eq(table_number(&log, row, "draw_calls"),
			GAME_PASSES * GAME_DRAWS_PER_PASS);
	}
}

static void expect_passes(const char *path, size_t least_frames) {
	struct table passes = table_read(path);
	cr_assert_geq(passes.rows, least_frames * GAME_PASSES);
	for (size_t row = 0; row < passes.rows; row++) {
		cr_assert_str_eq(table_text(&passes, row, "pass"),
			row % GAME_PASSES == 0 ? "rgba 256x256"
					       : "window 640x480");
		cr_assert_eq(table_number(&passes, row, "draw_calls"),
			GAME_DRAWS_PER_PASS);
	}
}

static void expect_no_harm(struct gpu gpu) {
	struct played bare = play_bare(&gpu);
	for (size_t i = 0; i < GP_LENGTH(settings); i++) {
		if (settings[i].asks_for_passes && !gpu.has_passes) {
			continue;
		}
		const char *variable = settings[i].variable;
		const char *log = format("%zu.csv", i);
		struct played with = play(&gpu,
			(struct launch){
				.argv = LIST(ON_GPU, gpu.name,
					format("%d", FRAMES), gpu.api),
				.env = LIST(variable,
					format("GPUPROF_OUTPUT=%s", log)),
			});
		expect_every_frame_logged(log);
		const char *passes = format("%zu.passes.csv", i);
		cr_assert_eq(file_exists(passes), gpu.has_passes);
		if (gpu.has_passes) {
			expect_passes(passes,
				settings[i].asks_for_passes ? FRAMES : 1);
		}

		const char *where = format("%s with %s", gpu.name, variable);
		cr_expect_eq(with.counts.passes, bare.counts.passes,
			"%s: %u render passes, not %u", where,
			with.counts.passes, bare.counts.passes);
		cr_expect_leq(with.counts.waits, bare.counts.waits,
			"%s: %u blocking waits, not %u", where,
			with.counts.waits, bare.counts.waits);
		cr_expect_eq(with.counts.stalls, 0,
			"%s: %u waits left the GPU idle", where,
			with.counts.stalls);
		cr_expect_eq(with.complaints, bare.complaints,
			"%s: the driver complains:\n%.600s", where, with.err);

		/* Mesa drops a draw whose shader is too much for these GPUs. */
		if (gpu.shows_geometry && settings[i].draws) {
			cr_expect_geq(with.counts.geometry,
				bare.counts.geometry + FRAMES,
				"%s: the overlay's draws do not reach the kernel",
				where);
		} else {
			cr_expect_eq(with.counts.geometry, bare.counts.geometry,
				"%s adds draws", where);
		}
	}
}

Test(drivers, no_harm_on_panfrost_midgard) {
	expect_no_harm((struct gpu){
		.name = "t860", .api = "gl", .renderer = "Mali-T860"});
}

Test(drivers, no_harm_on_panfrost_bifrost) {
	expect_no_harm((struct gpu){
		.name = "g52", .api = "es3", .renderer = "Mali-G52"});
}

Test(drivers, no_harm_on_panthor) {
	expect_no_harm((struct gpu){
		.name = "g610", .api = "es3", .renderer = "Mali-G610"});
}

Test(drivers, no_harm_on_v3d) {
	expect_no_harm((struct gpu){
		.name = "v3d", .api = "es3", .renderer = "V3D 4.2"});
}

Test(drivers, no_harm_on_vc4_where_the_overlay_draws) {
	expect_no_harm((struct gpu){
		.name = "vc4",
		.api = "es2",
		.renderer = "VC4",
		.shows_geometry = true,
	});
}

Test(drivers, no_harm_on_lima_where_the_overlay_draws) {
	expect_no_harm((struct gpu){
		.name = "lima",
		.api = "es2",
		.renderer = "Mali450",
		.shows_geometry = true,
	});
}

/* Desktop GL, which alone has pipeline statistics. */
Test(drivers, no_harm_on_freedreno) {
	expect_no_harm((struct gpu){.name = "a630",
		.api = "gl",
		.renderer = "FD630",
		.has_passes = true});
}

Test(drivers, no_harm_on_asahi) {
	expect_no_harm((struct gpu){
		.name = "asahi", .api = "gl", .renderer = "Apple M1"});
}
