#include <criterion/criterion.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/amd/rig/launch.h"
#include "tests/machine/command.h"

#define POCL_ONLY \
	"OCL_ICD_VENDORS=pocl.icd", format("POCL_CACHE_DIR=%s", scratch())

static struct json_object *info(const char *const *env) {
	return run_json((struct launch){LIST(GPUPROF, "info", "--json"), env});
}

static void expect_same_words(struct json_object *ours, char *theirs) {
	size_t count = 0;
	for (char *word = strtok(theirs, " "); word; word = strtok(NULL, " ")) {
		cr_expect_str_eq(text_at(ours, format("/%zu", count++)), word);
	}
	cr_expect_eq(json_object_array_length(ours), count);
}

Test(info, agrees_with_clinfo) {
	static const char *const pairs[][2] = {
		{"/name", "CL_PLATFORM_NAME "},
		{"/vendor", "CL_PLATFORM_VENDOR "},
		{"/version", "CL_PLATFORM_VERSION "},
		{"/devices/0/name", "CL_DEVICE_NAME "},
		{"/devices/0/vendor", "CL_DEVICE_VENDOR "},
		{"/devices/0/version", "CL_DEVICE_VERSION "},
		{"/devices/0/driver_version", "CL_DRIVER_VERSION "},
		{"/devices/0/opencl_c_version", "CL_DEVICE_OPENCL_C_VERSION "},
		{"/devices/0/compute_units", "CL_DEVICE_MAX_COMPUTE_UNITS "},
		{"/devices/0/max_clock_mhz", "CL_DEVICE_MAX_CLOCK_FREQUENCY "},
		{"/devices/0/max_work_group_size",
			"CL_DEVICE_MAX_WORK_GROUP_SIZE "},
		{"/devices/0/global_memory_bytes",
			"CL_DEVICE_GLOBAL_MEM_SIZE "},
		{"/devices/0/global_cache_bytes",
			"CL_DEVICE_GLOBAL_MEM_CACHE_SIZE "},
		{"/devices/0/local_memory_bytes", "CL_DEVICE_LOCAL_MEM_SIZE "},
		{"/devices/0/max_allocation_bytes",
			"CL_DEVICE_MAX_MEM_ALLOC_SIZE "},
		{"/devices/0/timer_resolution_ns",
			"CL_DEVICE_PROFILING_TIMER_RESOLUTION "},
	};
	/* PoCL's memory size otherwise follows what is free. */
	const char *const *env = LIST(POCL_ONLY, "POCL_MEMORY_LIMIT=1");
	char *clinfo = run((struct launch){LIST("clinfo", "--raw"), env}).out;
	struct json_object *platform =
		json_at(info(env), "/opencl/platforms/0");
	for (size_t i = 0; i < GP_LENGTH(pairs); i++) {
		cr_expect_str_eq(text_at(platform, pairs[i][0]),
			value_after(clinfo, pairs[i][1]), "%s", pairs[i][0]);
	}
	cr_expect_str_eq(text_at(platform, "/devices/0/type"), "cpu");
	expect_same_words(json_at(platform, "/devices/0/extensions"),
		value_after(clinfo, "CL_DEVICE_EXTENSIONS "));
}

Test(info, agrees_with_glxinfo_with_no_display) {
	char *glxinfo = run((struct launch){LIST("glxinfo")}).out;
	struct json_object *root =
		info(LIST(NO_DISPLAY, "WAYLAND_DISPLAY=", NO_OPENCL));
	cr_expect_str_eq(text_at(root, "/system/display"), "none");
	cr_expect_str_eq(text_at(root, "/gl/vendor"),
		value_after(glxinfo, "OpenGL vendor string:"));
	cr_expect_str_eq(text_at(root, "/gl/renderer"),
		value_after(glxinfo, "OpenGL renderer string:"));
	cr_expect_str_eq(text_at(root, "/gl/version"),
		value_after(glxinfo, "OpenGL version string:"));
	cr_expect_str_eq(text_at(root, "/gl/glsl_version"),
		value_after(
			glxinfo, "OpenGL shading language version string:"));
	cr_expect(strstr(
		text_at(root, "/gl/extensions"), "\"GL_ARB_timer_query\""));
	cr_expect_str_eq(text_at(root, "/egl/vendor"), "Mesa Project");
}

Test(info, prefers_the_gpu_and_names_its_device) {
	struct json_object *root = run_json((struct launch){
		LIST(ON_RIG, GPUPROF, "info", "--json"), LIST(NO_OPENCL)});
	cr_expect(strstr(text_at(root, "/gl/renderer"), "navi21"));
	cr_expect_str_eq(text_at(root, "/gl/platform"), "egl-gbm");
	struct json_object *device = json_at(root, "/drm/devices/0");
	cr_expect_str_eq(text_at(device, "/node"), "/dev/dri/renderD128");
	cr_expect_str_eq(text_at(device, "/driver"), "amdgpu");
	cr_expect_str_eq(text_at(device, "/pci_address"), "0000:03:00.0");
}

static struct json_object *info_on_mali(
	const char *profile, const char *fault) {
	return run_json((struct launch){LIST(GPUPROF, "info", "--json"),
		LIST(NO_OPENCL, format("MALISIM=%s", profile), fault),
		MALI_STAND_IN});
}

Test(info, agrees_with_the_mali_stand_in) {
	static const char *const keys[] = {"model", "gpu_id", "cores",
		"core_mask", "l2_slices", "bus_bits", "driver", "driver_abi",
		"interface", "tile_size"};
	static const char *const profiles[][1 + GP_LENGTH(keys)] = {
		{"t860-legacy", "Mali-T860", "0x08602000", "4", "0x1b", "2",
			"128", "kbase", "10.6", "vinstr", "16"},
		{"g610-kinstr", "Mali-G610", "0xa8670005", "4", "0x50005", "4",
			"128", "kbase", "1.22", "kinstr_prfcnt", "32"},
		{"g31-vinstr", "Mali-G31", "0x70930000", "2", "0x5", "1", "64",
			"kbase", "11.17", "vinstr", "16"},
	};
	for (size_t i = 0; i < GP_LENGTH(profiles); i++) {
		struct json_object *root = info_on_mali(profiles[i][0], NULL);
		for (size_t k = 0; k < GP_LENGTH(keys); k++) {
			cr_expect_str_eq(
				text_at(root, format("/mali/%s", keys[k])),
				profiles[i][1 + k]);
		}
	}
}

Test(info, says_why_a_source_does_not_work) {
	struct json_object *root =
		info_on_mali("g52-vinstr", "MALISIM_FAULT=denied");
	struct json_object *source = named(json_at(root, "/sources"), "mali");
	cr_expect_str_eq(text_at(source, "/available"), "false");
	cr_expect(strstr(text_at(source, "/status"), "/dev/mali0"));
}

Test(info, does_without_gbm) {
	struct json_object *root = run_json(
		(struct launch){LIST(ON_RIG, GPUPROF, "info", "--json"),
			LIST(NO_OPENCL, "GALLIUM_DRIVER=llvmpipe",
				without_libraries(LIST("libgbm.so.1")))});
	cr_expect(strstr(text_at(root, "/contexts/routes/0/status"), "libgbm"));
	cr_expect_str_eq(text_at(root, "/gl/available"), "true");
}

Test(info, uses_glx_where_there_is_no_egl) {
	struct json_object *root =
		info(LIST(NO_OPENCL, without_libraries(LIST("libEGL.so.1"))));
	cr_expect_str_eq(text_at(root, "/gl/platform"), "glx");
	cr_expect_str_eq(text_at(root, "/egl/available"), "false");
}

Test(info, uses_gles_where_there_is_no_desktop_gl) {
	struct json_object *root = info(LIST(NO_OPENCL,
		without_libraries(LIST("libGL.so.1", "libOpenGL.so.0"))));
	cr_expect(strstr(text_at(root, "/gl/version"), "OpenGL ES 3"));
	cr_expect(strstr(text_at(root, "/gl/glsl_version"), "GLSL ES"));
}

Test(info, goes_on_with_no_gl_and_no_opencl_loader) {
	struct run shown = run((struct launch){LIST(GPUPROF, "info"),
		LIST(without_libraries(LIST("libEGL.so.1", "libGL.so.1",
			"libOpenCL.so.1", "libOpenCL.so")))});
	cr_expect_eq(shown.status, 0);
	cr_expect_str_eq(value_after(shown.out, "\ngl:"),
		"unavailable: libEGL.so.1 is not installed");
	cr_expect(
		strstr(shown.out, "opencl: unavailable: no OpenCL ICD loader"));
	cr_expect_str_eq(value_after(shown.out, "kernel:"),
		value_after(run((struct launch){LIST("uname", "-r")}).out, ""));
}

Test(info, says_when_there_is_no_opencl_platform) {
	cr_expect(strstr(text_at(info(LIST(NO_OPENCL)), "/opencl/status"),
		"no OpenCL platform"));
}

Test(info, keeps_a_drivers_faults_out_of_its_output) {
	const char *const *env = LIST(with_faulty_driver_as("libOpenCL.so.1"));
	struct json_object *platform =
		json_at(info(env), "/opencl/platforms/0");
	cr_expect_str_eq(text_at(platform, "/name"), "odd\033[2J\uFFFD");
	cr_expect_null(json_at(platform, "/vendor"));
	cr_expect_str_eq(
		text_at(platform, "/errors/vendor"), "CL_OUT_OF_HOST_MEMORY");
	cr_expect_str_eq(
		text_at(platform, "/errors/devices"), "CL_DEVICE_NOT_FOUND");

	char *text = run((struct launch){LIST(GPUPROF, "info"), env}).out;
	cr_expect(strstr(text, "vendor: CL_OUT_OF_HOST_MEMORY"));
	cr_expect_null(strchr(text, '\033'));
}

Test(info, survives_a_driver_that_crashes) {
	struct json_object *root = info(LIST(
		with_faulty_driver_as("libOpenCL.so.1"), "DRIVER_CRASH=1"));
	cr_expect_str_eq(
		text_at(root, "/opencl/status"), "a driver crashed: Aborted");
	cr_expect_str_eq(text_at(root, "/gl/available"), "true");
}
