#include <criterion/criterion.h>
#include <errno.h>
#include <glob.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/stacks/running.h"
#include "counters/util/clock.h"
#include "tests/amd/rig/launch.h"
#include "tests/machine/command.h"

#define QUICK_DOCTOR GPUPROF, "doctor", "--json", "--no-cost"
#define NO_VULKAN "VK_ICD_FILENAMES=none.json"
#define VALIDATION \
	"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", \
		"VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
#define COUNTED "draw_calls", "upload_bytes", "passes", "first_pass_draws"

/* The first check of that counter whose subject begins so. "" is no API. */
static struct json_object *find_check(struct json_object *report,
	const char *api, const char *counter, const char *subject) {
	for (size_t i = 0;; i++) {
		struct json_object *check =
			json_at(report, format("/checks/%zu", i));
		const char *its_api =
			json_object_get_string(json_at(check, "/api"));
		if (strcmp(its_api ? its_api : "", api) == 0 &&
			strcmp(text_at(check, "/counter"), counter) == 0 &&
			strncmp(text_at(check, "/check"), subject,
				strlen(subject)) == 0) {
			return check;
		}
	}
}

static void expect_results(struct json_object *report, const char *api,
	const char *result, const char *const *counters) {
	for (; *counters; counters++) {
		struct json_object *check =
			find_check(report, api, *counters, "");
		cr_expect_str_eq(text_at(check, "/result"), result, "%s",
			json_object_to_json_string(check));
	}
}

static void expect_pass(struct json_object *report, const char *api,
	const char *counter, const char *subject, double measured) {
	struct json_object *check = find_check(report, api, counter, subject);
	cr_assert_str_eq(text_at(check, "/result"), "pass", "%s",
		json_object_to_json_string(check));
	cr_expect_float_eq(number_at(check, "/measured"), measured, 1e-3, "%s",
		json_object_to_json_string(check));
}

static void expect_excuse(struct json_object *report, const char *api,
	const char *counter, const char *reason) {
	expect_results(report, api, "unavailable", LIST(counter));
	EXPECT_IN(text_at(find_check(report, api, counter, ""), "/reason"),
		reason);
}

/*
 * Checks of time may rightly fail on a busy machine. So tests name those that
 * count, or that the rig answers, and hold the status against all.
 */
static void expect_fitting_status(struct json_object *report, int status) {
	const char *checks = json_object_to_json_string_ext(
		json_at(report, "/checks"), JSON_C_TO_STRING_PLAIN);
	bool failed = strstr(checks, "\"result\":\"fail\"") != NULL;
	cr_expect_eq(status, failed);
	cr_expect_str_eq(text_at(report, "/passed"), failed ? "false" : "true");
}

static struct json_object *diagnose(struct launch launch) {
	launch.timeout_s = 600;
	struct run ran = run(launch);
	cr_assert_leq(ran.status, 1, "%s", ran.err);
	struct json_object *report = parse(ran.out);
	expect_fitting_status(report, ran.status);
	const char *messages =
		json_object_to_json_string(json_at(report, "/messages"));
	cr_expect_null(strstr(messages, "Validation"), "%s", messages);
	return report;
}

Test(doctor, checks_llvmpipe_with_only_egl_and_no_display) {
	/* Settings that are meant for a game must not reach the workload. */
	struct run shown = run((struct launch){
		.argv = LIST(GPUPROF, "doctor", "--no-cost"),
		.env = LIST(NO_DISPLAY, NO_OPENCL, "GPUPROF_PROGRAM=game",
			"GPUPROF_DELAY=60", "GPUPROF_OVERLAY=1",
			without_libraries(LIST("libvulkan.so.1")))});
	cr_expect_str_empty(shown.err);
	EXPECT_IN(shown.out, "\n  pass  vertices ");
	EXPECT_IN(shown.out, "\n  unavailable  Tiles, Pixels");
	EXPECT_IN(shown.out,
		"\nVulkan\n  unavailable  every check\n      libvulkan.so.1 is not installed\n");
	glob_t files;
	glob("*.json", 0, NULL, &files);
	cr_assert_eq(files.gl_pathc, 1);
	cr_expect_str_eq(value_after(shown.out, "report:"), files.gl_pathv[0]);

	struct json_object *report = parse(read_file(files.gl_pathv[0]));
	expect_fitting_status(report, shown.status);
	expect_results(report, "gl", "pass",
		LIST(COUNTED, "fragment_invocations", "slow_call_named"));
	expect_results(
		report, "gl", "unavailable", LIST("waves", "gpu_temp_c"));
	expect_excuse(report, "gl", "overlap_percent", "--no-cost");
	expect_pass(report, "gl", "vertices", "", 3 + 32 * 256 * 3);
	cr_expect_eq(number_at(report, "/readings/draw_calls/fill_twice"), 9);
	/* A thread's own clock says how long it spun, however busy the cores.
	 */
	cr_expect_gt(number_at(report, "/readings/budget_game_ms/pause"), 2);
	EXPECT_IN(text_at(report, "/machine/gl/renderer"), "llvmpipe");
	cr_expect_eq(length_at(report, "/messages"), 0);

	struct gp_running running;
	if (!SANITIZED && gp_running_open(&running, gettid())) {
		expect_results(report, "", "pass", LIST("running_stacks"));
	}
}

static void expect_costs(struct json_object *report, const char *pointer,
	const char *const *settings) {
	size_t count = 0;
	for (; settings[count]; count++) {
		struct json_object *cost =
			json_at(report, format("%s/%zu", pointer, count));
		cr_expect_str_eq(text_at(cost, "/counters"), settings[count]);
		cr_expect_gt(number_at(cost, "/min_ms"), 0);
		cr_expect_leq(number_at(cost, "/min_ms"),
			number_at(cost, "/frame_ms"));
		cr_expect_leq(number_at(cost, "/frame_ms"),
			number_at(cost, "/max_ms"));
	}
	cr_expect_eq(length_at(report, pointer), count);
}

/* The rig's fences come late by a count of submits, unless someone waits. */
static void expect_stall_only_when_synced(
	struct json_object *report, const char *api) {
	expect_results(report, api, "pass", LIST("overlap_percent"));
	expect_pass(report, api, "overlap_percent", "GPUPROF_SYNC", 0);
}

/* On the rig each draw takes 10 us, and every frame has one more. */
Test(doctor, checks_radeonsi_with_the_gpu_behind) {
	struct json_object *report = diagnose((struct launch){
		.argv = LIST(ON_RIG, GPUPROF, "doctor", "--json", "--device",
			"/dev/dri/renderD128"),
		.env = LIST(NO_DISPLAY, NO_OPENCL, NO_VULKAN, "AMDRIG_LAG=3")});
	expect_results(report, "gl", "pass",
		LIST(COUNTED, "vertices", "primitives_in", "waves",
			"valu_instructions", "gpu_clock_mhz", "gpu_power_w"));
	expect_pass(report, "gl", "gpu_temp_c", "", 55);
	expect_pass(report, "gl", "gpu_ms", "leaves out", 0.02);
	expect_pass(
		report, "gl", "first_pass_ms", "", (64 + 256) / (65.0 + 257));
	expect_stall_only_when_synced(report, "gl");
	expect_costs(report, "/cost", LIST("none", "light", "default"));
	cr_expect_str_eq(text_at(report, "/driver_row/name"), "radeonsi");
	cr_expect_str_eq(text_at(report, "/driver_row/timing"), "busy");
	cr_expect_str_eq(
		text_at(report, "/machine/drm/devices/0/driver"), "amdgpu");
	expect_excuse(report, "vulkan", "gpu_ms", "no Vulkan driver");
}

static const char *without_gl(void) {
	return without_libraries(LIST("libEGL.so.1", "libGL.so.1"));
}

/* Each eight draws of the load bring a blit, which RADV makes with a draw. */
Test(doctor, checks_radv_with_valid_calls_and_no_gl) {
	struct json_object *report = diagnose(
		(struct launch){.argv = LIST(ON_RIG, QUICK_DOCTOR, "--device",
					"/dev/dri/renderD128"),
			.env = LIST(NO_OPENCL, without_gl(),
				"MESA_VK_WSI_DEBUG=sw", VALIDATION)});
	expect_excuse(report, "gl", "frame_ms", "libEGL.so.1 is not installed");
	expect_results(report, "vulkan", "pass", LIST(COUNTED));
	expect_pass(report, "vulkan", "gpu_ms", "leaves out", 0.02);
	expect_pass(report, "vulkan", "gpu_ms", "four times",
		(256 + 32 + 1) / (64 + 8 + 1.0));
	cr_expect_str_eq(text_at(report, "/vulkan/driver_row/name"), "radv");
	EXPECT_IN(text_at(report, "/vulkan/runs/0/gpu"), "NAVI21");
}

#if defined(__x86_64__) && !SANITIZED
/*
 * doctor runs itself, so on-new-mesa cannot wrap it. A copy of the command that
 * names the current Mesa's loader takes its place. There is no GL, and no
 * display.
 */
static struct json_object *diagnose_new_vulkan(
	const char *driver, const char *wrapper, const char *option) {
	char *root = run((struct launch){.argv = LIST(SOURCE_DIR
						 "/tests/drivers/mesa-root",
						 "amd64"),
				 .timeout_s = 600})
			     .out;
	root[strcspn(root, "\n")] = '\0';
	char *libraries = format("%s/usr/lib/x86_64-linux-gnu", root);
	cr_assert_eq(symlink(format("%s/ld-linux-x86-64.so.2", libraries),
			     "ld-linux-of-the-new-mesa.so"),
		0);
	/* libdw works only with the libelf of its own release. */
	cr_assert_eq(
		symlink("/usr/lib/x86_64-linux-gnu/libelf.so.1", "libelf.so.1"),
		0);
	cr_assert_eq(symlink(BUILD_DIR "/shim", "shim"), 0);
	static const char copy[] =
		"mkdir cli && sed 's,/lib64/ld-linux-x86-64.so.2,ld-linux-of-the-new-mesa.so,' \"$0\" >cli/gpuprof && chmod +x cli/gpuprof";
	cr_assert_eq(
		run((struct launch){.argv = LIST("sh", "-c", copy, GPUPROF)})
			.status,
		0);
	return diagnose((struct launch){
		.argv = LIST(wrapper, "env",
			format("%s:%s:/usr/lib/x86_64-linux-gnu", without_gl(),
				libraries),
			"cli/gpuprof", "doctor", "--json", option),
		.env = LIST(NO_DISPLAY, NO_OPENCL, "AMDRIG_LAG=4",
			format("XDG_DATA_DIRS=%s/usr/share", root),
			format("MESA_SHADER_CACHE_DIR=%s.shaders", root),
			format("VK_LOADER_DRIVERS_SELECT=%s*", driver))});
}

Test(doctor, checks_lavapipe_with_only_vulkan_and_no_display) {
	struct json_object *report =
		diagnose_new_vulkan("lvp", "env", "--no-cost");
	cr_expect_str_eq(text_at(report, "/machine/gl/available"), "false");
	expect_results(
		report, "vulkan", "pass", LIST(COUNTED, "slow_call_named"));
}

Test(doctor, finds_a_vulkan_stall_only_when_synced) {
	struct json_object *report =
		diagnose_new_vulkan("radeon", ON_RIG, NULL);
	expect_stall_only_when_synced(report, "vulkan");
	expect_costs(report, "/vulkan/cost", LIST("none", "default"));
}
#endif

Test(doctor, says_why_it_cannot_check_and_names_nobody) {
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	seccomp_rule_add(
		filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(perf_event_open), 0);
	cr_assert_eq(seccomp_load(filter), 0);
	/* The loader names the file that it cannot read. */
	const char *home = format("%s/Ann Other", scratch());
	struct run ran = run((struct launch){.argv = LIST(QUICK_DOCTOR),
		.env = LIST(NO_OPENCL, without_gl(),
			"VK_LOADER_DEBUG=error,warn", format("HOME=%s", home),
			format("VK_ICD_FILENAMES=%s/icd.json:/mnt/bob/b.json:/usr/c.json",
				home))});
	cr_expect_eq(ran.status, 1);
	struct json_object *report = parse(ran.out);
	expect_excuse(report, "", "running_stacks",
		"sysctl kernel.perf_event_paranoid=2");
	EXPECT_IN(json_object_to_json_string(json_at(report, "/messages")),
		"icd.json");
	EXPECT_IN(ran.out,
		"VK_ICD_FILENAMES=.../icd.json:.../b.json:/usr/c.json");
	for (const char *const *name = LIST("Ann", "Other", "/bob", scratch());
		*name; name++) {
		cr_expect_null(strstr(ran.out, *name), "%s", *name);
	}
}

Test(doctor, checks_through_glx_alone) {
	struct json_object *report =
		diagnose((struct launch){.argv = LIST(QUICK_DOCTOR),
			.env = LIST(NO_OPENCL, NO_VULKAN,
				without_libraries(LIST("libEGL.so.1")))});
	expect_results(report, "gl", "pass", LIST(COUNTED, "vertices"));
}

/* As on a Mali board, there is only GLES. */
Test(doctor, fails_on_a_mali_whose_counters_ignore_the_work) {
	struct run shown = run((struct launch){LIST(QUICK_DOCTOR),
		LIST(NO_OPENCL, NO_VULKAN, "MALISIM=g610-kinstr",
			without_libraries(
				LIST("libGL.so.1", "libOpenGL.so.0"))),
		MALI_STAND_IN});
	cr_expect_eq(shown.status, 1);
	struct json_object *report = parse(shown.out);
	cr_expect_str_eq(text_at(report, "/passed"), "false");
	expect_results(
		report, "gl", "fail", LIST("Tiles", "Pixels", "GpuCycles"));
	expect_results(report, "gl", "pass", LIST("draw_calls"));
	expect_results(report, "gl", "unavailable", LIST("vertices"));

	/* Four targets of 512x512, in the G610's tiles of 32x32. */
	struct json_object *tiles = find_check(report, "gl", "Tiles", "");
	cr_expect_str_eq(text_at(tiles, "/measured"), "0");
	cr_expect_float_eq(number_at(tiles, "/expected_min"), 0.9 * 1024, 1e-6);
	cr_expect_float_eq(number_at(tiles, "/expected_max"), 1.1 * 1024, 1e-6);
}

Test(doctor, fails_when_the_workload_cannot_run) {
	struct run shown = run((struct launch){LIST(GPUPROF, "doctor"),
		LIST(NO_OPENCL, NO_VULKAN, "MESA_GL_VERSION_OVERRIDE=1.5")});
	cr_expect_eq(shown.status, 1);
	cr_expect(strstr(shown.out, "\n  fail  draw_calls "), "%s", shown.out);
	cr_expect(strstr(shown.out, "lacks shaders"), "%s", shown.out);
}

Test(doctor, still_writes_its_report_with_no_gl_or_vulkan) {
	const char *const *env = LIST(NO_OPENCL, NO_VULKAN, without_gl());
	struct run shown = run(
		(struct launch){LIST(GPUPROF, "doctor", "-o", "a.json"), env});
	cr_expect_eq(shown.status, 1);
	cr_expect(strstr(shown.err, "libEGL.so.1 is not installed"));
	expect_results(parse(read_file("a.json")), "gl", "unavailable",
		LIST("frame_ms", "gpu_ms"));

	shown = run((struct launch){
		LIST(GPUPROF, "doctor", "-o", "no/a.json"), env});
	cr_expect_eq(shown.status, 2);
	cr_expect(strstr(shown.err, "cannot write no/a.json"));
	EXPECT_IN(shown.out, " 0 failed");

	expect_refusal(run((struct launch){.argv = LIST(QUICK_DOCTOR,
						   "--device", "/dev/null"),
			       .env = env}),
		"cannot use that device");
}

Test(doctor, reports_a_gl_driver_that_crashes) {
	struct run shown = run((struct launch){LIST(QUICK_DOCTOR),
		LIST(NO_OPENCL, NO_VULKAN, with_faulty_driver_as("libEGL.so.1"),
			"DRIVER_CRASH=1", "MALISIM=g52-vinstr"),
		MALI_STAND_IN});
	cr_expect_eq(shown.status, 1);
	cr_expect(strstr(shown.err, "a driver crashed"), "%s", shown.err);
	cr_expect_str_eq(
		text_at(parse(shown.out), "/machine/mali/model"), "Mali-G52");
}

Test(doctor, leaves_nothing_when_it_is_stopped) {
	struct run doctor = run_start((struct launch){LIST(GPUPROF, "doctor"),
		LIST(NO_OPENCL, format("TMPDIR=%s", scratch()))});
	glob_t files;
	for (int i = 0; i < 6000 && glob("*/log.csv", 0, NULL, &files) != 0;
		i++) {
		gp_sleep_ns(10 * GP_NS_PER_MS);
	}
	kill(doctor.pid, SIGTERM);
	run_wait(&doctor);
	cr_expect_eq(doctor.status, 128 + SIGTERM);
	cr_expect_eq(glob("*", 0, NULL, &files), GLOB_NOMATCH);
}

Test(doctor, leaves_nothing_when_it_is_stopped_in_a_driver) {
	struct run doctor = run((struct launch){LIST(QUICK_DOCTOR),
		LIST(with_faulty_driver_as("libOpenCL.so.1"), "DRIVER_STOP=1",
			format("TMPDIR=%s", scratch()))});
	cr_expect_eq(doctor.status, 128 + SIGTERM);
	glob_t files;
	cr_expect_eq(glob("gpuprof*", 0, NULL, &files), GLOB_NOMATCH);
}
