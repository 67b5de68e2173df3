/* What the manual of 0.1 showed still works. Never take a name out of here. */
#include <stdlib.h>

#include "tests/support/outcome.h"
#include "tests/support/table.h"

#define FORMAT_1 SOURCE_DIR "/tests/report/captures/format-1.csv"

static void expect_keys(
	struct json_object *root, const char *object, const char *keys) {
	for (char *rest = strdup(keys); rest;) {
		const char *key = strsep(&rest, " ");
		cr_expect(json_object_object_get_ex(
				  json_at(root, object), key, NULL),
			"no %s/%s", object, key);
	}
}

Test(promises, the_variables_and_the_files) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "20"),
		.env = LIST("GPUPROF_OUTPUT=x.csv",
			"GPUPROF_COUNTERS=default,geometry,each=vertices/draw_calls",
			"GPUPROF_OVERLAY=1",
			"GPUPROF_OVERLAY_CORNER=bottom-right",
			"GPUPROF_OVERLAY_SCALE=0.5", "GPUPROF_DELAY=0",
			"GPUPROF_DURATION=600", "GPUPROF_HOLD=0",
			"GPUPROF_SYNC=1", "GPUPROF_MAX_MB=1",
			"GPUPROF_PROGRAM=tri*"),
	});
	cr_expect_str_empty(game.err);
	const char *start = "frame,surface,time_s,frame_ms,cpu_ms,swap_ms,";
	cr_expect_eq(strncmp(read_file("x.csv"), start, strlen(start)), 0);
	struct table log = table_read("x.csv");
	cr_expect_eq(table_number(&log, 19, "each"), 3);
	for (char *rest = strdup(
		     "gpu_ms gpu_latency_ms vertices primitives fragment_invocations "
		     "draw_calls shader_ms programs_first_used first_draw_ms upload_ms "
		     "upload_bytes sync_ms shader_background_ms upload_background_ms "
		     "sync_background_ms blocked_ms core_wait_ms major_faults");
		rest;) {
		const char *column = strsep(&rest, " ");
		cr_expect(table_has(&log, column), "no %s", column);
	}

	struct json_object *sidecar = parse(read_file("x.json"));
	expect_keys(sidecar, "",
		"format_version gpuprof_version program arguments pid start_time "
		"clocks gpu vendor driver sync sources columns marks dropped_rows");
	expect_keys(sidecar, "/clocks", "realtime_ns monotonic_ns boottime_ns");
	expect_keys(sidecar, "/sources/0", "name available status");
	expect_keys(sidecar, "/columns/0",
		"name unit description type source scope attribution");
}

Test(promises, the_counters) {
	const char *reference = read_file(SOURCE_DIR "/docs/counters.md");
	size_t count = 0;
	for (char *name = strtok(
		     read_file(SOURCE_DIR "/tests/manual/counters-0.1.txt"),
		     " \n");
		name; name = strtok(NULL, " \n"), count++) {
		cr_expect(
			strstr(reference, format("`%s`", name)), "no %s", name);
	}
	cr_expect_gt(count, 500);
}

Test(promises, the_commands_and_their_statuses) {
	static const struct {
		int status;
		const char *arguments;
	} commands[] = {
		{0, "run -o a.csv -c light --overlay --delay 0 --duration 60 --sync -- \"$GAME\" glx 9"},
		{0, "run --hold --output b.csv --counters default -- \"$GAME\" glx 3"},
		{7, "run -- sh -c 'exit 7'"},
		{0, "report --from 0 --until 600 --surface 1 a.csv"},
		{0, "report --html a.html a.csv"},
		{0, "report - <a.csv"},
		{2, "report missing.csv"},
		{0, "compare --fail-above 3 a.csv a.csv"},
		{0, "export --to perfetto -o a.pftrace a.csv"},
		{0, "export --to mangohud --output - a.csv"},
		{0, "export --to presentmon -o - a.csv"},
		{0, "top --once a.csv"},
		{0, "top --csv a.csv"},
		{2, "start --pid no-such-game"},
		{2, "stop --pid no-such-game"},
		{2, "mark --pid no-such-game boss"},
		{0, "list --json 'gpu_*'"},
		{1, "list no_such_counter"},
	};
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++) {
		struct run ran = run((struct launch){
			.argv = LIST("sh", "-c",
				format("\"$0\" %s", commands[i].arguments),
				GPUPROF),
			.env = LIST("GAME=" GAME("triangles")),
		});
		cr_expect_eq(ran.status, commands[i].status, "%s: %d, %s",
			commands[i].arguments, ran.status, ran.err);
	}
}

Test(promises, the_keys_of_report) {
	struct json_object *report =
		json_of(COMMAND("report", "--json", FORMAT_1));
	expect_keys(report, "",
		"log format program gpu driver start_time dropped_rows sampled "
		"surfaces surface frames from_s until_s duration_s hitches marks "
		"counters slow_frame_counters findings");
	expect_keys(report, "/surfaces/0", "surface frames label");
	expect_keys(report, "/fps", "average low_1_percent low_0_1_percent");
	expect_keys(report, "/frame_ms", "mean min p50 p90 p95 p99 p99_9 max");
	expect_keys(report, "/limited_by_percent", "cpu gpu present unknown");
	expect_keys(report, "/marks/0", "time_s surface frame label");
	expect_keys(report, "/counters/0",
		"name unit description samples mean min max correlation");

	char *log = "frame_ms\n";
	for (int i = 0; i < 40; i++) {
		log = format("%s%d\n", log, i == 20 ? 100 : 10);
	}
	write_file(format("%s/hitch.csv", scratch()), log);
	expect_keys(json_of(COMMAND("report", "--json", "hitch.csv")),
		"/hitches/0", "frame time_s frame_ms usual_ms cause evidence");
}

Test(promises, the_keys_of_compare) {
	struct json_object *comparison =
		json_of(COMMAND("compare", "--json", FORMAT_1, FORMAT_1));
	expect_keys(comparison, "", "warnings fail_above_percent failed");
	const char *side =
		"log program gpu driver surface frames hitch_count fps frame_ms";
	const char *change = "name unit before after change change_low "
			     "change_high change_percent significant";
	expect_keys(comparison, "/before", side);
	expect_keys(comparison, "/after", side);
	expect_keys(comparison, "/frame_ms", change);
	expect_keys(comparison, "/counters/0", change);
}

Test(promises, the_keys_of_doctor_and_info) {
	struct json_object *report =
		parse(COMMAND("doctor", "--json", "--no-cost").out);
	expect_keys(report, "",
		"format_version passed checks cost messages readings sync_readings");
	expect_keys(report, "/checks/0",
		"counter source check result reason measured expected_min "
		"expected_max sync");
	expect_keys(report, "/machine",
		"system gl egl mali sources contexts drm opencl");
}

static int slowest_first(const void *a, const void *b) {
	double left = *(const double *)a, right = *(const double *)b;
	return (left < right) - (left > right);
}

/* By the definitions in the manual of 0.1. */
Test(promises, a_capture_of_format_1_keeps_its_frame_rates) {
	struct table log = table_read(FORMAT_1);
	double *times = calloc(log.rows, sizeof(*times)), sum = 0, slow_sum = 0;
	size_t count = 0;
	for (size_t row = 0; row < log.rows; row++) {
		double ms = table_number(&log, row, "frame_ms");
		if (!isnan(ms)) {
			times[count++] = ms;
			sum += ms;
		}
	}
	cr_assert_gt(count, 10);
	qsort(times, count, sizeof(*times), slowest_first);
	size_t slow_count = (count + 99) / 100;
	for (size_t i = 0; i < slow_count; i++) {
		slow_sum += times[i];
	}
	struct json_object *report =
		json_of(COMMAND("report", "--json", FORMAT_1));
	expect_number(report, "/fps/average", 1000 * count / sum);
	expect_number(
		report, "/fps/low_1_percent", 1000 * slow_count / slow_sum);
	expect_number(report, "/frame_ms/max", times[0]);
	expect_number(report, "/frame_ms/p50",
		(times[count / 2] + times[(count - 1) / 2]) / 2);
	free(times);
}
