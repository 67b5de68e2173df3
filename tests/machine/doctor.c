#include <criterion/criterion.h>
#include <glob.h>
#include <signal.h>
#include <string.h>

#include "counters/util/clock.h"
#include "tests/amd/rig/launch.h"
#include "tests/machine/command.h"

#define QUICK_DOCTOR GPUPROF, "doctor", "--json", "--no-cost"

/* The first check of that counter. */
static struct json_object *check_of(
	struct json_object *report, const char *counter) {
	for (size_t i = 0;; i++) {
		struct json_object *check =
			json_at(report, format("/checks/%zu", i));
		if (strcmp(text_at(check, "/counter"), counter) == 0) {
			return check;
		}
	}
}

static void expect_results(struct json_object *report, const char *result,
	const char *const *counters) {
	for (; *counters; counters++) {
		struct json_object *check = check_of(report, *counters);
		cr_expect_str_eq(text_at(check, "/result"), result, "%s",
			json_object_to_json_string(check));
	}
}

Test(doctor, passes_on_llvmpipe_with_no_display) {
	/* Settings that are meant for a game must not reach the workload. */
	struct run shown = run((struct launch){LIST(GPUPROF, "doctor"),
		LIST(NO_DISPLAY, NO_OPENCL, "GPUPROF_PROGRAM=game",
			"GPUPROF_DELAY=60", "GPUPROF_OVERLAY=1")});
	cr_assert_eq(shown.status, 0, "%s%s", shown.out, shown.err);
	cr_expect_str_empty(shown.err);
	cr_expect(strstr(shown.out, "\n  pass  vertices "));
	cr_expect(strstr(shown.out, "\n  unavailable  Tiles, Pixels"));
	glob_t files;
	glob("*", 0, NULL, &files);
	cr_assert_eq(files.gl_pathc, 1);
	cr_expect_str_eq(value_after(shown.out, "report:"), files.gl_pathv[0]);

	struct json_object *report = parse(read_file(files.gl_pathv[0]));
	expect_results(report, "pass",
		LIST("cpu_ms", "gpu_ms", "vertices", "fragment_invocations",
			"draw_calls", "upload_bytes"));
	expect_results(report, "unavailable", LIST("waves", "gpu_temp_c"));
	cr_expect_eq(number_at(check_of(report, "vertices"), "/measured"),
		3 + 32 * 256 * 3);
	cr_expect_eq(number_at(report, "/readings/draw_calls/fill_twice"), 9);
	cr_expect(strstr(text_at(report, "/machine/gl/renderer"), "llvmpipe"));
	cr_expect_eq(json_object_array_length(json_at(report, "/messages")), 0);

	const char *const *settings = LIST("none", "light", "default");
	for (size_t i = 0; settings[i]; i++) {
		struct json_object *cost =
			json_at(report, format("/cost/%zu", i));
		cr_expect_str_eq(text_at(cost, "/counters"), settings[i]);
		cr_expect_gt(number_at(cost, "/min_ms"), 0);
		cr_expect_leq(number_at(cost, "/min_ms"),
			number_at(cost, "/frame_ms"));
		cr_expect_leq(number_at(cost, "/frame_ms"),
			number_at(cost, "/max_ms"));
	}
}

Test(doctor, passes_on_radeonsi_with_the_gpu_behind) {
	struct json_object *report = run_json((struct launch){
		LIST(ON_RIG, QUICK_DOCTOR, "--device", "/dev/dri/renderD128"),
		LIST(NO_DISPLAY, NO_OPENCL, "AMDRIG_LAG=2")});
	expect_results(report, "pass",
		LIST("gpu_ms", "vertices", "primitives_in", "waves",
			"valu_instructions", "gpu_busy_ms", "gpu_clock_mhz",
			"gpu_power_w"));
	cr_expect_eq(
		number_at(check_of(report, "gpu_temp_c"), "/measured"), 55);
}

#define VULKAN_CHECKS 5

static struct json_object *expect_vulkan(
	const char *result, struct launch launch) {
	struct json_object *report = run_json(launch);
	size_t count = 0;
	struct json_object *checks = json_at(report, "/checks"), *check = NULL;
	for (size_t i = 0; i < json_object_array_length(checks); i++) {
		check = json_object_array_get_idx(checks, i);
		if (strcmp(text_at(check, "/api"), "vulkan") == 0) {
			cr_expect_str_eq(text_at(check, "/result"), result,
				"%s", json_object_to_json_string(check));
			count++;
		}
	}
	cr_assert_eq(count, VULKAN_CHECKS);
	const char *messages =
		json_object_to_json_string(json_at(report, "/messages"));
	cr_expect_null(strstr(messages, "Validation"), "%s", messages);
	return check;
}

/* Its last check is of four times as many blits, each a draw of the rig's. */
Test(doctor, checks_vulkan_on_radv_with_valid_calls) {
	struct json_object *last = expect_vulkan("pass",
		(struct launch){.argv = LIST(ON_RIG, QUICK_DOCTOR, "--device",
					"/dev/dri/renderD128"),
			.env = LIST(NO_OPENCL, "MESA_VK_WSI_DEBUG=sw",
				"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
				"VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")});
	cr_expect_float_eq(number_at(last, "/measured"), 4, 1e-6);
}

Test(doctor, passes_where_there_is_no_vulkan) {
	struct json_object *last = expect_vulkan("unavailable",
		(struct launch){.argv = LIST(ON_RIG, QUICK_DOCTOR),
			.env = LIST(NO_OPENCL,
				without_libraries(LIST("libvulkan.so.1")))});
	cr_expect(strstr(text_at(last, "/reason"), "libvulkan.so.1"));
}

Test(doctor, passes_through_glx_alone) {
	struct json_object *report = run_json((struct launch){
		LIST(QUICK_DOCTOR),
		LIST(NO_OPENCL, without_libraries(LIST("libEGL.so.1")))});
	expect_results(
		report, "pass", LIST("gpu_ms", "vertices", "draw_calls"));
}

/* As on a Mali board, there is only GLES. */
Test(doctor, fails_on_a_mali_whose_counters_ignore_the_work) {
	struct run shown = run((struct launch){LIST(QUICK_DOCTOR),
		LIST(NO_OPENCL, "MALISIM=g610-kinstr",
			without_libraries(
				LIST("libGL.so.1", "libOpenGL.so.0"))),
		MALI_STAND_IN});
	cr_expect_eq(shown.status, 1);
	struct json_object *report = parse(shown.out);
	cr_expect_str_eq(text_at(report, "/passed"), "false");
	expect_results(report, "fail", LIST("Tiles", "Pixels", "GpuCycles"));
	expect_results(report, "pass", LIST("gpu_ms", "draw_calls"));
	expect_results(report, "unavailable", LIST("vertices"));

	/* Four targets of 512x512, in the G610's tiles of 32x32. */
	struct json_object *tiles = check_of(report, "Tiles");
	cr_expect_str_eq(text_at(tiles, "/measured"), "0");
	cr_expect_float_eq(number_at(tiles, "/expected_min"), 0.9 * 1024, 1e-6);
	cr_expect_float_eq(number_at(tiles, "/expected_max"), 1.1 * 1024, 1e-6);
}

Test(doctor, fails_when_the_workload_cannot_run) {
	struct run shown = run((struct launch){LIST(GPUPROF, "doctor"),
		LIST(NO_OPENCL, "MESA_GL_VERSION_OVERRIDE=1.5")});
	cr_expect_eq(shown.status, 1);
	cr_expect(strstr(shown.out, "\n  fail  draw_calls "), "%s", shown.out);
	cr_expect(strstr(shown.out, "lacks shaders"), "%s", shown.out);
}

Test(doctor, still_writes_its_report_with_no_gl) {
	const char *const *env = LIST(NO_OPENCL,
		without_libraries(LIST("libEGL.so.1", "libGL.so.1")));
	struct run shown = run(
		(struct launch){LIST(GPUPROF, "doctor", "-o", "a.json"), env});
	cr_expect_eq(shown.status, 1);
	cr_expect(strstr(shown.err, "libEGL.so.1 is not installed"));
	expect_results(parse(read_file("a.json")), "unavailable",
		LIST("frame_ms", "gpu_ms"));

	shown = run((struct launch){
		LIST(GPUPROF, "doctor", "-o", "no/a.json"), env});
	cr_expect_eq(shown.status, 2);
	cr_expect(strstr(shown.err, "cannot write no/a.json"));
	cr_expect(strstr(shown.out, "0 passed"));
}

Test(doctor, reports_a_gl_driver_that_crashes) {
	struct run shown = run((struct launch){LIST(QUICK_DOCTOR),
		LIST(NO_OPENCL, with_faulty_driver_as("libEGL.so.1"),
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
