#include <criterion/criterion.h>

#include "tests/calls/hitches.h"
#include "tests/calls/judge.h"

#define HITCHES BUILD_DIR "/tests/calls/hitches"

static struct judged game;

static double cell(size_t frame, const char *column) {
	return table_number(&game.log, frame - 1, column);
}

static void play(const char *const *argv, const char *const *env) {
	game = play_and_judge(argv, env);
	cr_assert_eq(game.log.rows, HITCHES_FRAMES);
}

/* The column holds most of that frame, and far less of the next. */
static void expect_hitch(size_t frame, const char *column, enum gp_part part) {
	double ms = cell(frame, column);
	cr_expect_gt(ms, cell(frame, "frame_ms") / 2, "%s is %g", column, ms);
	cr_expect_not(cell(frame + 1, column) > ms / 2, "%s is late", column);
	expect_part(&game, frame, part);
}

static void expect_all_hitches(void) {
	cr_expect_geq(cell(CPU_FRAME, "cpu_ms"), HITCH_MS);
	expect_part(&game, CPU_FRAME, GP_PART_GAME);
	expect_hitch(GPU_FRAME, "gpu_latency_ms", GP_PART_GPU);
	expect_hitch(COMPILE_FRAME, "shader_ms", GP_PART_SHADER);
	expect_hitch(UPLOAD_FRAME, "upload_ms", GP_PART_UPLOAD);
	cr_expect_eq(cell(UPLOAD_FRAME, "upload_bytes"),
		UPLOAD_COUNT * UPLOAD_BYTES);
	expect_hitch(SYNC_FRAME, "sync_ms", GP_PART_SYNC);
	expect_hitch(SLEEP_FRAME, "blocked_ms", GP_PART_SLEEP);
	cr_expect_eq(cell(FIRST_DRAW_FRAME, "programs_first_used"), 1);
	expect_part(&game, FIRST_DRAW_FRAME, GP_PART_SHADER);
}

Test(hitches, each_is_in_its_row_and_column) {
	play(LIST(HITCHES, "glx"), LIST("mesa_glthread=false"));
	expect_all_hitches();
	expect_hitch(FIRST_DRAW_FRAME, "first_draw_ms", GP_PART_SHADER);
}

Test(hitches, so_they_are_on_a_threaded_driver) {
	play(LIST(HITCHES, "egl-core"), LIST("mesa_glthread=true"));
	expect_all_hitches();
}
