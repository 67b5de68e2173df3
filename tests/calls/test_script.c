#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

#define SCRIPT BUILD_DIR "/tests/calls/script"
/* The log rounds to microseconds, and many calls take less. */
#define FINE(kind) "," kind "_ms_in_ns=" kind "_ms*1000000"
#define COUNTERS \
	"GPUPROF_COUNTERS=default,dispatches,shaders_compiled," \
	"program_switches,framebuffer_switches" FINE("shader") \
		FINE("first_draw") FINE("upload") FINE("sync") \
			FINE("upload_background")

static const char *const *const call_columns =
	LIST("draw_calls", "shader_ms", "programs_first_used", "first_draw_ms",
		"upload_ms", "upload_bytes", "sync_ms", "shader_background_ms",
		"upload_background_ms", "sync_background_ms", "dispatches",
		"shaders_compiled", "program_switches", "framebuffer_switches");

static double cell(const struct table *log, size_t row, const char *column) {
	const char *fine = format("%s_in_ns", column);
	return table_has(log, fine) ? table_number(log, row, fine) / 1e6
				    : table_number(log, row, column);
}

/* What the script says of a cell, if anything. `said` starts with a newline. */
static const char *find_claim(
	const char *said, size_t row, const char *column) {
	return strstr(said, format("\n%zu %s ", row + 1, column));
}

static void check_claims(const struct table *log, const char *said) {
	size_t frame;
	char column[32];
	double least, most;
	cr_assert_str_not_empty(said);
	for (int length = 0; *said != '\0'; said += length) {
		cr_assert_eq(sscanf(said, "%zu %31s %lf %lf %n", &frame, column,
				     &least, &most, &length),
			4, "the script said: %s", said);
		if (strcmp(column, "anything") != 0) {
			double value = cell(log, frame - 1, column);
			cr_expect(isnan(least)
					? isnan(value)
					: value >= least && value <= most,
				"frame %zu: %s is %g, not %g to %g", frame,
				column, value, least, most);
		}
	}
}

static void check_zeros(const struct table *log, const char *said) {
	for (size_t row = 0; row < log->rows; row++) {
		for (const char *const *column = call_columns;
			*column && !find_claim(said, row, "anything");
			column++) {
			cr_expect(find_claim(said, row, *column) ||
					cell(log, row, *column) == 0,
				"frame %zu: %s is '%s', not 0", row + 1,
				*column, table_text(log, row, *column));
		}
	}
}

/* `setting` is one more variable, or NULL. */
static struct table play(
	const char *api, const char *scene, const char *setting) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(SCRIPT, api, scene),
		.env = LIST(COUNTERS,
			format("MESA_SHADER_CACHE_DIR=%s", scratch()), setting),
	});
	struct table log = table_read("log.csv");
	cr_assert_geq(log.rows, 2);
	check_claims(&log, game.out);
	check_zeros(&log, format("\n%s", game.out));
	return log;
}

Test(calls, every_kind_of_draw_counts_once) {
	play("glx", "draws", NULL);
}

Test(calls, the_overlay_adds_nothing) {
	play("glx", "draws", "GPUPROF_OVERLAY=1");
}

Test(calls, waiting_at_each_swap_adds_nothing) {
	play("glx", "waits", "GPUPROF_SYNC=1");
}

Test(calls, every_route_counts_once) {
	play("glx", "routes", NULL);
}

Test(calls, programs_are_new_after_each_link) {
	play("egl-core", "programs", NULL);
}

Test(calls, pipelines_use_the_programs_of_their_stages) {
	play("glx", "pipelines", NULL);
}

Test(calls, assembly_programs_and_immediate_mode) {
	play("glx", "old_programs", NULL);
}

Test(calls, texture_uploads_have_their_size) {
	play("glx", "textures", NULL);
}

Test(calls, buffer_uploads_have_their_size) {
	play("glx", "buffers", NULL);
}

Test(calls, jumps_out_of_calls_end_nothing) {
	cr_expect_eq(play("glx", "jumps", NULL).rows, 10);
}

Test(calls, a_denied_system_call_gives_empty_cells) {
	play("glx", "sandbox", NULL);
}

Test(calls, waits_for_the_gpu_are_timed) {
	play("glx", "waits", NULL);
	play("egl", "waits", NULL);
}

Test(calls, es2_gets_no_error_from_us) {
	play("gles2", "es2", "MESA_GLES_VERSION_OVERRIDE=2.0");
}

Test(calls, a_loader_thread_is_told_apart) {
	struct table log = play("egl", "loader", NULL);
	for (const char *const *kind = LIST("shader", "upload", "sync"); *kind;
		kind++) {
		cr_expect_str_eq(table_text(&log, 1, format("%s_ms", *kind)),
			table_text(&log, 1, format("%s_background_ms", *kind)));
	}
}

/* The upload is in the game's third frame, and in the splash's second. */
Test(calls, a_loader_that_once_swapped_is_still_a_loader) {
	run_profiled((struct launch){.argv = LIST(SCRIPT, "egl", "splash")});
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 6);
	for (size_t row = 0; row < log.rows; row++) {
		double frame = table_number(&log, row, "frame");
		bool in_splash = table_number(&log, row, "surface") == 2;
		if (frame == 1 && !in_splash) {
			continue; /* it has the scene's own uploads */
		}
		cr_expect_eq(table_number(&log, row, "upload_bytes"),
			frame == (in_splash ? 2 : 3) ? 10 : 0, "row %zu", row);
	}
}

Test(calls, unshared_contexts_have_their_own_programs) {
	play("egl", "contexts", NULL);
}

Test(calls, threads_that_have_ended_still_count) {
	play("egl", "short_threads", NULL);
}

Test(calls, a_forked_child_counts_for_nothing) {
	play("egl", "fork", NULL);
}

Test(calls, what_came_before_a_late_start_is_in_no_row) {
	run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "50", "20"),
		.env = LIST("GPUPROF_DELAY=0.7"),
	});
	struct table log = table_read("log.csv");
	cr_assert_geq(table_filled(&log, "draw_calls"), log.rows - 1);
	for (size_t row = 0; row < log.rows; row++) {
		double draws = table_number(&log, row, "draw_calls");
		cr_expect(isnan(draws) ||
				draws == table_number(&log, row, "frame"),
			"row %zu has %g draws", row, draws);
	}
}

Test(thread, tells_sleep_from_a_crowded_core) {
	play("glx", "scheduling", NULL);
}
