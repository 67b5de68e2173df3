#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/info/cl_query.h"
#include "cli/info/sections.h"
#include "counters/util/array.h"

enum form {
	TEXT,
	WORDS,
	NUMBER,
	DEVICE_TYPE
};

struct property {
	const char *key;
	cl_uint name;
	enum form form;
};

static const struct property platform_properties[] = {
	{"name", CL_PLATFORM_NAME, TEXT},
	{"vendor", CL_PLATFORM_VENDOR, TEXT},
	{"version", CL_PLATFORM_VERSION, TEXT},
	{"profile", CL_PLATFORM_PROFILE, TEXT},
	{"extensions", CL_PLATFORM_EXTENSIONS, WORDS},
};

static const struct property device_properties[] = {
	{"name", CL_DEVICE_NAME, TEXT},
	{"type", CL_DEVICE_TYPE, DEVICE_TYPE},
	{"vendor", CL_DEVICE_VENDOR, TEXT},
	{"version", CL_DEVICE_VERSION, TEXT},
	{"driver_version", CL_DRIVER_VERSION, TEXT},
	{"opencl_c_version", CL_DEVICE_OPENCL_C_VERSION, TEXT},
	{"compute_units", CL_DEVICE_MAX_COMPUTE_UNITS, NUMBER},
	{"max_clock_mhz", CL_DEVICE_MAX_CLOCK_FREQUENCY, NUMBER},
	{"max_work_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE, NUMBER},
	{"global_memory_bytes", CL_DEVICE_GLOBAL_MEM_SIZE, NUMBER},
	{"global_cache_bytes", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, NUMBER},
	{"local_memory_bytes", CL_DEVICE_LOCAL_MEM_SIZE, NUMBER},
	{"max_allocation_bytes", CL_DEVICE_MAX_MEM_ALLOC_SIZE, NUMBER},
	{"timer_resolution_ns", CL_DEVICE_PROFILING_TIMER_RESOLUTION, NUMBER},
	{"extensions", CL_DEVICE_EXTENSIONS, WORDS},
};

static const char *type_name(uint64_t type) {
	if (type & CL_DEVICE_TYPE_GPU) {
		return "gpu";
	}
	if (type & CL_DEVICE_TYPE_CPU) {
		return "cpu";
	}
	return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
}

static cl_int add_property(struct json_object *out,
	const struct gp_cl_subject *subject, const struct property *property) {
	char *text = NULL;
	uint64_t number = 0;
	cl_int error = property->form == TEXT || property->form == WORDS
		? gp_cl_get_string(subject, property->name, &text)
		: gp_cl_get_number(subject, property->name, &number);
	if (error != CL_SUCCESS || property->form == TEXT) {
		gp_json_set_text(out, property->key, text);
	} else if (property->form == WORDS) {
		gp_set_words(out, property->key, text);
	} else if (property->form == NUMBER) {
		gp_json_set_count(out, property->key, number);
	} else {
		gp_json_set_text(out, property->key, type_name(number));
	}
	free(text);
	return error;
}

static void add_error(struct json_object *out, const char *key, cl_int error) {
	struct json_object *errors = json_object_object_get(out, "errors");
	gp_json_set_text(errors ? errors : gp_json_add_object(out, "errors"),
		key, gp_cl_error_name(error).text);
}

static void add_properties(struct json_object *out,
	const struct gp_cl_subject *subject, const struct property *properties,
	size_t count) {
	for (size_t i = 0; i < count; i++) {
		cl_int error = add_property(out, subject, &properties[i]);
		if (error != CL_SUCCESS) {
			add_error(out, properties[i].key, error);
		}
	}
}

static void add_devices(struct json_object *out, cl_platform_id platform) {
	struct json_object *list = gp_json_add_array(out, "devices");
	cl_uint count = 0;
	cl_int error = gp_cl_get_devices(platform, 0, NULL, &count);
	cl_device_id *devices = gp_alloc(count, sizeof(*devices));
	if (error == CL_SUCCESS && count > 0) {
		error = gp_cl_get_devices(platform, count, devices, NULL);
	}
	for (cl_uint i = 0; error == CL_SUCCESS && i < count; i++) {
		struct gp_cl_subject device = {
			GP_CL_DEVICE, .device = devices[i]};
		add_properties(gp_json_append_object(list), &device,
			device_properties, GP_LENGTH(device_properties));
	}
	if (error != CL_SUCCESS) {
		add_error(out, "devices", error);
	}
	free(devices);
}

static void add_platform(struct json_object *out, cl_platform_id id) {
	struct gp_cl_subject platform = {GP_CL_PLATFORM, .platform = id};
	add_properties(out, &platform, platform_properties,
		GP_LENGTH(platform_properties));
	add_devices(out, id);
}

static void set_status(struct json_object *out, cl_int error, cl_uint count) {
	if (gp_cl_load()) {
		gp_set_status(
			out, false, "no OpenCL ICD loader: %s", gp_cl_load());
	} else if (error == CL_SUCCESS && count > 0) {
		gp_set_status(out, true, "%u platform%s", count,
			count == 1 ? "" : "s");
	} else if (error == CL_SUCCESS || error == CL_PLATFORM_NOT_FOUND_KHR) {
		gp_set_status(out, false,
			"no OpenCL platform is installed (drivers register in "
			"/etc/OpenCL/vendors)");
	} else {
		gp_set_status(out, false, "cannot list the platforms: %s",
			gp_cl_error_name(error).text);
	}
}

void gp_describe_opencl(struct json_object *root, const char *node) {
	cl_uint count = 0;
	cl_int error = gp_cl_get_platforms(0, NULL, &count);
	cl_platform_id *platforms = gp_alloc(count, sizeof(*platforms));
	if (error == CL_SUCCESS && count > 0) {
		error = gp_cl_get_platforms(count, platforms, NULL);
	}
	struct json_object *out = gp_json_add_object(root, "opencl");
	set_status(out, error, count);
	struct json_object *list = gp_json_add_array(out, "platforms");
	for (cl_uint i = 0; error == CL_SUCCESS && i < count; i++) {
		add_platform(gp_json_append_object(list), platforms[i]);
	}
	free(platforms);
}
