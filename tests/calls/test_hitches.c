#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "counters/hitch/hitch.h"
#include "tests/calls/hitches.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

#define HITCHES BUILD_DIR "/tests/calls/hitches"

static struct table log_table;
static struct gp_hitch hitches[HITCHES_FRAMES + 1]; /* by frame */

static double cell(size_t frame, const char *column) {
	return table_number(&log_table, frame - 1, column);
}

static void find_hitches(void) {
	struct gp_hitch_finder finder = {0};
	for (size_t frame = 1; frame <= HITCHES_FRAMES; frame++) {
		struct gp_facts facts = {.frame = frame};
		for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
			const char *column = gp_fact_column(fact);
			facts.values[fact] = table_has(&log_table, column)
				? cell(frame, column)
				: NAN;
		}
		gp_hitch_finder_add(&finder, &facts);
		for (struct gp_hitch hitch;
			gp_hitch_finder_next(&finder, &hitch);) {
			hitches[hitch.frame] = hitch;
		}
	}
}

static void play(const char *const *argv, const char *const *env) {
	run_profiled((struct launch){
		.argv = argv,
		.env = env,
	});
	log_table = table_read("log.csv");
	cr_assert_eq(log_table.rows, HITCHES_FRAMES);
	find_hitches();
}

static void expect_cause(size_t frame, const char *cause) {
	const struct gp_hitch *hitch = &hitches[frame];
	cr_expect_str_eq(gp_cause_name(hitch->cause), cause,
		"frame %zu of %.0f ms is %s (%s), not %s", frame,
		cell(frame, "frame_ms"), gp_cause_name(hitch->cause),
		hitch->evidence, cause);
}

/* The column holds most of that frame, and far less of the next. */
static void expect_hitch(size_t frame, const char *column, const char *cause) {
	double ms = cell(frame, column);
	cr_expect_gt(ms, cell(frame, "frame_ms") / 2, "%s is %g", column, ms);
	cr_expect_not(cell(frame + 1, column) > ms / 2, "%s is late", column);
	expect_cause(frame, cause);
}

static void expect_all_hitches(void) {
	cr_expect_geq(cell(CPU_FRAME, "cpu_ms"), HITCH_MS);
	expect_cause(CPU_FRAME, "cpu");
	expect_hitch(GPU_FRAME, "gpu_latency_ms", "gpu");
	expect_hitch(COMPILE_FRAME, "shader_ms", "shader");
	expect_hitch(UPLOAD_FRAME, "upload_ms", "upload");
	cr_expect_eq(cell(UPLOAD_FRAME, "upload_bytes"),
		UPLOAD_COUNT * UPLOAD_BYTES);
	expect_hitch(SYNC_FRAME, "sync_ms", "sync");
	expect_hitch(SLEEP_FRAME, "blocked_ms", "wait");
	cr_expect_eq(cell(FIRST_DRAW_FRAME, "programs_first_used"), 1);
	expect_cause(FIRST_DRAW_FRAME, "shader");
}

Test(hitches, each_is_in_its_row_and_column) {
	play(LIST(HITCHES, "glx"), LIST("mesa_glthread=false"));
	expect_all_hitches();
	expect_hitch(FIRST_DRAW_FRAME, "first_draw_ms", "shader");
}

Test(hitches, so_they_are_on_a_threaded_driver) {
	play(LIST(HITCHES, "egl-core"), LIST("mesa_glthread=true"));
	expect_all_hitches();
}

/* The real radeonsi, which compiles on its own threads, on a stand-in kernel.
 */
static void expect_compiles_on_radeonsi(const char *threading) {
	play(LIST(BUILD_DIR "/tests/amd/on-rig-desktop", HITCHES, "glx"),
		LIST(threading));
	expect_cause(COMPILE_FRAME, "shader");
	expect_cause(FIRST_DRAW_FRAME, "shader");
}

Test(hitches, radeonsi_compiles_in_the_swap) {
	expect_compiles_on_radeonsi("mesa_glthread=false");
}

Test(hitches, threaded_radeonsi_compiles_in_the_swap) {
	expect_compiles_on_radeonsi("mesa_glthread=true");
}
