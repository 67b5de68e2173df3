#include <criterion/criterion.h>

#include "counters/util/array.h"
#include "tests/calls/judge.h"

#define PARTS BUILD_DIR "/tests/calls/parts"
#define ON_RADEONSI BUILD_DIR "/tests/amd/on-rig-desktop"

/* The frames of each step, of which the first may do something only once. */
#define STEP 12

static double part_ms(const struct gp_budget *budget, enum gp_part part) {
	/* The game times its whole swap, in which the picture is copied. */
	return budget->ms[part] +
		(part == GP_PART_GPU ? budget->ms[GP_PART_DISPLAY] : 0);
}

Test(parts, each_is_within_a_tenth_of_what_the_game_timed) {
	static const enum gp_part planted[] = {GP_PART_GAME, GP_PART_SLEEP,
		GP_PART_DRAW, GP_PART_SHADER, GP_PART_UPLOAD, GP_PART_SYNC,
		GP_PART_GPU};
	struct judged game = play_and_judge(
		LIST(PARTS, "12:think", "12:sleep", "12:draw", "12:compile",
			"12:upload", "12:finish", "12:shade"),
		LIST("mesa_glthread=false"));
	struct table timed = table_read("printed.csv");
	for (size_t step = 0; step < GP_LENGTH(planted); step++) {
		bool is_wait = planted[step] >= GP_PART_SYNC;
		bool is_work = !is_wait && planted[step] != GP_PART_SLEEP;
		size_t close = 0;
		for (size_t frame = step * STEP + 2; frame <= (step + 1) * STEP;
			frame++) {
			const struct gp_budget *budget = &game.budgets[frame];
			double ms = table_number(&timed, frame - 1, "ms");
			/* Time that a hypervisor takes is only in `ms`. */
			double least_ms = is_work
				? table_number(&timed, frame - 1, "cpu_ms")
				: ms;
			double found_ms = part_ms(budget, planted[step]);
			close += found_ms >= 0.9 * least_ms &&
				found_ms <= 1.1 * ms;
			double sum_ms = 0;
			for (enum gp_part part = 0; part < GP_PART_COUNT;
				part++) {
				sum_ms += budget->ms[part];
			}
			cr_expect_float_eq(sum_ms,
				table_number(&game.log, frame - 1, "frame_ms"),
				1e-6);
		}
		/* A loaded machine mixes waits for a core into the others. */
		cr_expect_gt(close, is_wait ? 1 : STEP / 3,
			"%s is right in %zu frames",
			gp_part_name(planted[step]), close);
	}
}

/* llvmpipe waits in a blit here, with nothing left for the swap to wait for. */
Test(parts, a_wait_in_a_draw_is_for_the_gpu_with_the_overlay_or_without) {
	for (int overlay = 0; overlay <= 1; overlay++) {
		struct judged game = play_and_judge(LIST(PARTS, "12:texture"),
			LIST(format("GPUPROF_OVERLAY=%d", overlay)));
		size_t by_gpu = 0;
		for (size_t frame = 2; frame <= STEP; frame++) {
			const struct gp_budget *budget = &game.budgets[frame];
			by_gpu += budget->limit == GP_LIMIT_GPU ||
				budget->doubt == GP_DOUBT_CROWDED;
		}
		cr_expect_gt(by_gpu, STEP * 2 / 3, "%zu with overlay %d",
			by_gpu, overlay);
	}
}

/* Too few frames for a busy machine to make their pace count as uneven. */
static size_t capped_of_ten(const char *work) {
	struct judged game =
		play_and_judge(LIST(PARTS, format("10:%s", work)), NULL);
	size_t capped = 0;
	for (size_t frame = 1; frame <= game.log.rows; frame++) {
		capped += game.budgets[frame].limit == GP_LIMIT_CAP;
	}
	return capped;
}

Test(parts, a_limiter_is_a_cap_whichever_side_of_the_work_it_sleeps) {
	cr_expect_geq(capped_of_ten("draw+cap"), 5);
	cr_expect_geq(capped_of_ten("cap+draw"), 5);
	cr_expect_lt(capped_of_ten("draw"), 5);
}

/* A first use, the same program with other state, and a first use and 16 KB. */
static void expect_compiles(const char *wrapper, const char *threading) {
	struct judged game = play_and_judge(
		LIST(wrapper, PARTS, "14:update+nap", "1:new", "14:update+nap",
			"1:state", "14:update+nap", "1:new+update",
			"14:update+nap"),
		/* Or radeonsi would swap a small part of the shader for the
		   state. */
		LIST(threading, "AMD_DEBUG=mono"));
	expect_part(&game, 15, GP_PART_SHADER);
	cr_expect_eq(table_number(&game.log, 29, "programs_first_used"), 0);
	expect_part(&game, 30, GP_PART_SHADER);
	expect_part(&game, 45, GP_PART_SHADER);
}

Test(parts, llvmpipe_compiles_in_draws) {
	expect_compiles("env", "mesa_glthread=false");
}

Test(parts, threaded_llvmpipe_compiles_in_later_calls) {
	expect_compiles("env", "mesa_glthread=true");
}

/* The real radeonsi, on a stand-in kernel. */
Test(parts, radeonsi_compiles_on_its_own_threads) {
	expect_compiles(ON_RADEONSI, "mesa_glthread=false");
}

Test(parts, so_does_threaded_radeonsi) {
	expect_compiles(ON_RADEONSI, "mesa_glthread=true");
}
