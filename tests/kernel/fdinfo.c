/* Each driver's text follows its fdinfo code in Linux 6.12 (panthor: 6.13). */
#include <criterion/criterion.h>
#include <stdint.h>
#include <string.h>

#include "tests/kernel/machine.h"

#define FRAMES 12
#define PAUSE_MS 40
#define MS 1000000LL
#define KIB 1024.0
#define MIB (1024 * KIB)

/* The game opens client `id` of renderD128, as descriptor 100 + id. */
static void open_client(int frame, int id) {
	at_frame(frame, format("open client-128-%d %d", id, 100 + id));
}

static void report(int frame, int id, const char *driver, const char *keys) {
	put_at_frame(frame, format("client-128-%d.fdinfo", id),
		format("pos:\t0\nflags:\t02100002\nmnt_id:\t26\nino:\t685\n"
		       "drm-driver:\t%s\ndrm-client-id:\t%d\n%s",
			driver, id, keys));
}

/* One GPU and one client, whose keys in each frame are `keys(frame)`. */
static struct outcome play_driver(const char *driver, const char *renderer,
	char *(*keys)(long long frame)) {
	add_gpu(0, driver, NULL);
	open_client(1, 1);
	for (int frame = 1; frame <= FRAMES; frame++) {
		report(frame, 1, driver, keys(frame));
	}
	return play((struct play){.renderer = renderer,
		.counters = "default,gpu_engine_*,gpu_memory_*",
		.frames = FRAMES,
		.pause_ms = PAUSE_MS});
}

static void expect_steady(
	const struct table *log, const char *column, double value) {
	expect_where_filled(log, 2, FRAMES, column, value);
}

static char *i915_keys(long long frame) {
	return format("drm-pdev:\t0000:00:02.0\n"
		      "drm-total-system0:\t180 MiB\ndrm-shared-system0:\t0\n"
		      "drm-active-system0:\t0\ndrm-resident-system0:\t100 MiB\n"
		      "drm-total-stolen-system0:\t0\n"
		      "drm-resident-stolen-system0:\t4100\n"
		      "drm-engine-render:\t%lld ns\ndrm-engine-copy:\t%lld ns\n"
		      "drm-engine-video:\t%lld ns\n"
		      "drm-engine-capacity-video:\t2\n"
		      "drm-engine-video-enhance:\t0 ns\n",
		9288864723 + frame * frame * MS, frame * MS, frame * 60 * MS);
}

Test(fdinfo, i915_gives_each_frame_its_own_time) {
	struct table log = play_driver("i915", "Intel Xe", i915_keys).log;
	expect_cell(&log, 1, "gpu_busy_ms", EMPTY);
	for (int frame = 2; frame <= FRAMES; frame++) {
		expect_cell(&log, frame, "gpu_busy_ms", 2 * frame - 1);
	}
	expect_steady(&log, "gpu_engine_copy_ms", 1);
	expect_steady(&log, "gpu_engine_video_ms", 60 / 2.0);
	expect_steady(&log, "gpu_engine_video_enhance_ms", 0);
	expect_steady(&log, "gpu_memory_system0_bytes", 100 * MIB);
	expect_steady(&log, "gpu_memory_bytes", 100 * MIB + 4100);
}

static char *xe_keys(long long frame) {
	long long ticks = 7655183225 + frame * 800000;
	return format("drm-total-gtt:\t192 KiB\ndrm-resident-gtt:\t192 KiB\n"
		      "drm-total-vram0:\t23992 KiB\n"
		      "drm-resident-vram0:\t23992 KiB\n"
		      "drm-cycles-rcs:\t%lld\ndrm-total-cycles-rcs:\t%lld\n"
		      "drm-cycles-ccs:\t%lld\ndrm-total-cycles-ccs:\t%lld\n"
		      "drm-engine-capacity-ccs:\t4\n",
		frame * 200000, ticks, frame * 400000, ticks);
}

Test(fdinfo, xe_cycles_are_a_share_of_the_frame) {
	struct table log = play_driver("xe", "Intel Arc", xe_keys).log;
	for (size_t row = 1; row < log.rows; row++) {
		double frame_ms = table_number(&log, row, "frame_ms");
		double busy = table_number(&log, row, "gpu_busy_ms");
		double compute = table_number(&log, row, "gpu_engine_ccs_ms");
		cr_expect(isnan(busy) || fabs(busy - frame_ms / 4) < 0.002);
		cr_expect(isnan(busy) || fabs(compute - frame_ms / 8) < 0.002);
	}
	cr_expect_eq(table_filled(&log, "gpu_busy_ms"), FRAMES - 1);
	expect_steady(&log, "gpu_engine_rcs_cycles", 200000);
	expect_steady(&log, "gpu_memory_bytes", (192 + 23992) * KIB);
	cr_expect(!table_has(&log, "gpu_memory_cycles_rcs_bytes"));
}

static char *amdgpu_keys(long long frame) {
	return format("pasid:\t32771\ndrm-memory-vram:\t2048 KiB\n"
		      "drm-memory-gtt: \t512 KiB\ndrm-memory-cpu: \t0 KiB\n"
		      "drm-resident-vram:\t2 MiB\n"
		      "amd-requested-vram:\t9999 KiB\n%s%s",
		frame < 2 ? ""
			  : format("drm-engine-gfx:\t%lld ns\n",
				    (frame - 1) * 4 * MS),
		frame < 7 ? ""
			  : format("drm-engine-compute:\t%lld ns\n",
				    (frame - 6) * 5 * MS));
}

Test(fdinfo, amdgpu_engines_count_from_before_they_appear) {
	struct table log = play_driver("amdgpu", "AMD", amdgpu_keys).log;
	expect_steady(&log, "gpu_engine_gfx_ms", 4);
	expect_where_filled(&log, 2, 6, "gpu_engine_compute_ms", 0);
	expect_where_filled(&log, 7, FRAMES, "gpu_engine_compute_ms", 5);
	expect_where_filled(&log, 2, 6, "gpu_busy_ms", 4);
	expect_where_filled(&log, 7, FRAMES, "gpu_busy_ms", 5);
	expect_steady(&log, "gpu_memory_bytes", 2.5 * MIB);
}

static char *memory_keys(long long frame) {
	return "drm-total-memory:\t290 MiB\ndrm-resident-memory:\t36 MiB\n";
}

Test(fdinfo, an_amdgpu_that_never_counts_is_not_called_idle) {
	struct table log = play_driver("amdgpu", "AMD", memory_keys).log;
	cr_expect_eq(table_filled(&log, "gpu_busy_ms"), 0);
}

static char *panfrost_keys(long long frame) {
	return format("drm-engine-fragment:\t%lld ns\n"
		      "drm-cycles-fragment:\t%lld\n"
		      "drm-maxfreq-fragment:\t800000000 Hz\n"
		      "drm-curfreq-fragment:\t400000000 Hz\n"
		      "drm-engine-vertex-tiler:\t%lld ns\n"
		      "drm-cycles-vertex-tiler:\t%lld\n"
		      "drm-maxfreq-vertex-tiler:\t800 MHz\n%s",
		frame * 6 * MS, frame * 2400000, frame * 2 * MS, frame * 800000,
		memory_keys(frame));
}

Test(fdinfo, panfrost_is_as_busy_as_its_busiest_engine) {
	struct table log = play_driver("panfrost", "Mali", panfrost_keys).log;
	expect_steady(&log, "gpu_busy_ms", 6);
	expect_steady(&log, "gpu_engine_vertex_tiler_ms", 2);
	expect_steady(&log, "gpu_engine_fragment_cycles", 2400000);
	expect_steady(&log, "gpu_engine_fragment_top_clock_ms", 3);
	expect_steady(&log, "gpu_engine_vertex_tiler_top_clock_ms", 1);
	expect_steady(&log, "gpu_memory_bytes", 36 * MIB);
}

static char *panthor_cycle_keys(long long frame) {
	return format("drm-cycles-panthor:\t%lld\n"
		      "drm-maxfreq-panthor:\t1000000 KHz\n",
		frame * 5000000);
}

Test(fdinfo, panthor_without_profiling_says_how_to_switch_it_on) {
	put("sys/class/drm/renderD128/device/profiling", "1\n");
	struct outcome game =
		play_driver("panthor", "Mali-G610", panthor_cycle_keys);
	cr_expect(!table_has(&game.log, "gpu_busy_ms"));
	expect_steady(&game.log, "gpu_engine_panthor_top_clock_ms", 5);
	expect_text(game.messages,
		"echo 3 > /sys/class/drm/renderD128/device/profiling");
}

static char *panthor_memory_keys(long long frame) {
	return format("panthor-resident-memory:\t10396 KiB\n"
		      "panthor-active-memory:\t10396 KiB\n%s",
		memory_keys(frame));
}

Test(fdinfo, panthor_memory_includes_the_drivers_own_buffers) {
	struct table log =
		play_driver("panthor", "Mali-G610", panthor_memory_keys).log;
	expect_steady(&log, "gpu_memory_internal_bytes", 10396 * KIB);
	expect_steady(&log, "gpu_memory_bytes", 36 * MIB + 10396 * KIB);
}

static char *v3d_keys(long long frame) {
	return format("drm-engine-bin: \t%lld ns\nv3d-jobs-bin: \t7 jobs\n"
		      "drm-engine-render: \t%lld ns\n"
		      "drm-engine-cpu: \t%lld ns\ndrm-total-memory:\t8 MiB\n",
		frame * MS, frame * 7 * MS, frame * 20 * MS);
}

Test(fdinfo, v3d_jobs_on_the_cpu_are_not_gpu_time) {
	struct table log = play_driver("v3d", "V3D 4.2", v3d_keys).log;
	expect_steady(&log, "gpu_busy_ms", 7);
	expect_steady(&log, "gpu_memory_bytes", 8 * MIB);
}

/* The tests from here on use msm's one engine. */

static char *msm_busy(long long ns) {
	return format("drm-engine-gpu:\t%lld ns\ndrm-cycles-gpu:\t0\n"
		      "drm-maxfreq-gpu:\t800000000 Hz\n"
		      "drm-resident-memory:\t1 MiB\n",
		ns);
}

static void work(int id, int first, int last, long long ms_each) {
	for (int frame = first; frame <= last; frame++) {
		report(frame, id, "msm", msm_busy(frame * ms_each * MS));
	}
}

static struct table play_msm(struct play settings) {
	add_gpu(0, "msm_dpu", NULL);
	settings.renderer = "FD630";
	return play(settings).log;
}

Test(fdinfo, each_client_counts_once_however_often_it_is_open) {
	open_client(1, 1);
	open_client(1, 2);
	at_frame(1, "dup 101 110");
	at_frame(1, "dup 101 111");
	work(1, 1, 16, 3);
	work(2, 1, 16, 2);
	at_frame(8, "close 101");
	struct table log =
		play_msm((struct play){.frames = 16, .pause_ms = 40});
	expect_where_filled(&log, 2, 7, "gpu_busy_ms", 3 + 2);
	expect_where_filled(&log, 8, 16, "gpu_busy_ms", 3 + 2);
	expect_where_filled(&log, 1, 16, "gpu_memory_bytes", 2 * MIB);
}

Test(fdinfo, a_new_client_under_an_old_number_brings_no_past) {
	open_client(1, 1);
	work(1, 1, 6, 3);
	at_frame(7, "open client-128-2 101");
	work(2, 7, 14, 9);
	struct table log =
		play_msm((struct play){.frames = 14, .pause_ms = 40});
	expect_where_filled(&log, 2, 6, "gpu_busy_ms", 3);
	expect_cell(&log, 7, "gpu_busy_ms", EMPTY);
	expect_where_filled(&log, 8, 14, "gpu_busy_ms", 9);
}

Test(fdinfo, a_client_opened_later_joins_within_a_second) {
	open_client(1, 1);
	open_client(2, 2);
	work(1, 1, 20, 3);
	work(2, 2, 20, 2);
	struct table log =
		play_msm((struct play){.frames = 20, .pause_ms = 80});
	expect_where_filled(&log, 16, 20, "gpu_busy_ms", 3 + 2);
}

Test(fdinfo, a_total_that_dips_leaves_cells_empty_until_it_catches_up) {
	open_client(1, 1);
	work(1, 1, 14, 10);
	report(7, 1, "msm", msm_busy(41 * MS));
	report(8, 1, "msm", msm_busy(42 * MS));
	struct table log =
		play_msm((struct play){.frames = 14, .pause_ms = 30});
	for (int frame = 7; frame <= 9; frame++) {
		expect_cell(&log, frame, "gpu_busy_ms", EMPTY);
	}
	expect_where_filled(&log, 10, 14, "gpu_busy_ms", 10);
}

Test(fdinfo, a_total_that_wraps_is_followed_again) {
	open_client(1, 1);
	report(1, 1, "msm", msm_busy(768569012750));
	work(1, 2, 20, 4);
	struct table log =
		play_msm((struct play){.frames = 20, .pause_ms = 80});
	expect_cell(&log, 2, "gpu_busy_ms", EMPTY);
	expect_where_filled(&log, 3, 20, "gpu_busy_ms", 4);
}

Test(fdinfo, broken_text_gives_empty_cells) {
	static const char *const broken[] = {
		"",
		"drm-engine-gpu:\tmany ns\n",
		"drm-engine-gpu:\t-5 ns\n",
		"drm-engine-gpu:\t99000000 furlongs\n",
		"drm-engine-gpu:\t99999999999999999999999 ns\n",
		"drm-engine-gpu:\t99000000",
	};
	open_client(1, 1);
	work(1, 1, 22, 1);
	for (int i = 0; i < 6; i++) {
		report(2 + 2 * i, 1, "msm", broken[i]);
	}
	report(19, 1, "msm", msm_busy(INT64_MAX));
	at_frame(21, "remove client-128-1.fdinfo");
	struct table log =
		play_msm((struct play){.frames = 22, .pause_ms = 40});
	for (int frame = 1; frame <= 22; frame++) {
		if (frame < 14 || frame > 18) {
			expect_cell(&log, frame, "gpu_busy_ms", EMPTY);
		}
	}
	expect_where_filled(&log, 14, 18, "gpu_busy_ms", 1);
}

Test(fdinfo, a_slow_kernel_never_gives_one_frame_the_work_of_several) {
	open_client(1, 1);
	work(1, 1, 30, 2);
	struct table log = play_msm((struct play){.frames = 30,
		.pause_ms = 2,

		.variable = "FAKE_KERNEL_DELAY_MS=400"});
	cr_expect_eq(log.rows, 30);
	cr_expect_eq(table_filled(&log, "gpu_busy_ms"), 0);
}

Test(fdinfo, two_windows_each_get_the_time_between_their_own_swaps) {
	open_client(1, 1);
	work(1, 1, FRAMES, 3);
	struct table log = play_msm((struct play){
		.frames = FRAMES, .pause_ms = PAUSE_MS, .windows = 2});
	int filled[2] = {0};
	for (size_t row = 0; row < log.rows; row++) {
		double busy = table_number(&log, row, "gpu_busy_ms");
		cr_expect(isnan(busy) || busy == 3);
		filled[table_number(&log, row, "surface") == 2] += busy == 3;
	}
	cr_expect(filled[0] == FRAMES - 1 && filled[1] == FRAMES - 1);
}

#define CLOCK_FILE "sys/class/devfreq/5000000.gpu/cur_freq"

Test(fdinfo, steady_play_opens_no_file_and_the_render_thread_reads_none) {
	put(CLOCK_FILE, "257000000\n");
	open_client(1, 1);
	work(1, 1, 1, 3);
	play_msm((struct play){.frames = 1});
	size_t opens = strlen(read_file("opens"));
	size_t reads = strlen(read_file("main-thread-reads"));

	put("script", "1 open client-128-1 101\n");
	put("opens", "");
	put("main-thread-reads", "");
	struct table log =
		play_msm((struct play){.frames = 30, .pause_ms = 40});
	cr_expect_eq(strlen(read_file("opens")), opens);
	cr_expect_eq(strlen(read_file("main-thread-reads")), reads);
	cr_expect(table_filled(&log, "gpu_busy_ms") > 0);
	cr_expect(table_filled(&log, "gpu_clock_mhz") > 1);
}

Test(fdinfo, a_file_of_the_games_under_our_number_is_not_read) {
	put(CLOCK_FILE, "257000000\n");
	put("save", "999000000\n");
	open_client(1, 1);
	work(1, 1, 24, 3);
	at_frame(4, "usurp save");
	open_client(4, 2);
	work(2, 4, 24, 2);
	struct table log =
		play_msm((struct play){.frames = 24, .pause_ms = 80});
	expect_where_filled(&log, 4, 24, "gpu_clock_mhz", 257);
	expect_where_filled(&log, 20, 24, "gpu_busy_ms", 3 + 2);
}

Test(fdinfo, a_driver_without_usage_stats_is_named) {
	add_gpu(0, "lima", NULL);
	open_client(1, 1);
	put("client-128-1.fdinfo", "pos:\t0\nflags:\t02100002\n");
	struct outcome game = play((struct play){
		.renderer = "Mali400", .counters = "gpu_busy_ms,draw_calls"});
	cr_expect(!table_has(&game.log, "gpu_busy_ms"));
	expect_text(game.messages, "no usage stats for lima (renderD128)");
}
