#include <criterion/criterion.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "cli/info/cl_query.h"
#include "counters/util/array.h"
#include "tests/machine/command.h"

#define CL(function) \
	((__typeof__(function) *)dlsym( \
		dlopen("libOpenCL.so.1", RTLD_LAZY), #function))

static struct gp_cl_subject first_device(void) {
	cl_platform_id platform = NULL;
	struct gp_cl_subject device = {GP_CL_DEVICE};
	gp_cl_get_platforms(1, &platform, NULL);
	gp_cl_get_devices(platform, 1, &device.device, NULL);
	return device;
}

static void use_pocl(void) {
	setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
	setenv("POCL_CACHE_DIR", scratch(), 1);
}

TestSuite(cl_query, .init = use_pocl);

#define ROUNDS 20000

/* Two short strings and a long one, then a value of 4 bytes and one of 8. */
#define STRING_COUNT 3
static const struct {
	cl_uint name;
	const char *label;
} properties[] = {
	{CL_DEVICE_NAME, "CL_DEVICE_NAME "},
	{CL_DEVICE_VERSION, "CL_DEVICE_VERSION "},
	{CL_DEVICE_EXTENSIONS, "CL_DEVICE_EXTENSIONS "},
	{CL_DEVICE_MAX_COMPUTE_UNITS, "CL_DEVICE_MAX_COMPUTE_UNITS "},
	{CL_DEVICE_LOCAL_MEM_SIZE, "CL_DEVICE_LOCAL_MEM_SIZE "},
};

struct reader {
	pthread_t thread;
	pthread_barrier_t *start;
	char **expected; /* for each property */
	size_t agreements;
};

static bool agrees(const struct gp_cl_subject *device, size_t property,
	const char *expected) {
	cl_uint name = properties[property].name;
	if (property >= STRING_COUNT) {
		uint64_t number = UINT64_MAX;
		gp_cl_get_number(device, name, &number);
		return number == strtoull(expected, NULL, 10);
	}
	char *text = NULL;
	gp_cl_get_string(device, name, &text);
	bool same = text && strcmp(text, expected) == 0;
	free(text);
	return same;
}

static void *read_device(void *argument) {
	struct reader *reader = argument;
	pthread_barrier_wait(reader->start);
	struct gp_cl_subject device = first_device();
	for (int round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < GP_LENGTH(properties); i++) {
			reader->agreements +=
				agrees(&device, i, reader->expected[i]);
		}
	}
	return NULL;
}

Test(cl_query, threads_agree_with_clinfo_from_the_first_call) {
	struct run clinfo = run((struct launch){LIST("clinfo", "--raw")});
	char *expected[GP_LENGTH(properties)];
	for (size_t i = 0; i < GP_LENGTH(properties); i++) {
		expected[i] = value_after(clinfo.out, properties[i].label);
	}
	struct reader readers[8];
	pthread_barrier_t start;
	pthread_barrier_init(&start, NULL, GP_LENGTH(readers));
	for (size_t i = 0; i < GP_LENGTH(readers); i++) {
		readers[i] =
			(struct reader){.start = &start, .expected = expected};
		pthread_create(
			&readers[i].thread, NULL, read_device, &readers[i]);
	}
	for (size_t i = 0; i < GP_LENGTH(readers); i++) {
		pthread_join(readers[i].thread, NULL);
		cr_expect_eq(
			readers[i].agreements, ROUNDS * GP_LENGTH(properties));
	}
}

static cl_context create_context(cl_device_id device) {
	cl_context context =
		CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
	cr_assert(context);
	return context;
}

static uint64_t number(struct gp_cl_subject subject, cl_uint name) {
	uint64_t value = 0;
	cl_int error = gp_cl_get_number(&subject, name, &value);
	cr_assert_eq(error, CL_SUCCESS, "family %d: %s", subject.family,
		gp_cl_error_name(error).text);
	return value;
}

static char *string(struct gp_cl_subject subject, cl_uint name) {
	char *text = NULL;
	cr_assert_eq(gp_cl_get_string(&subject, name, &text), CL_SUCCESS);
	return text;
}

#define OF(family, ...) ((struct gp_cl_subject){family, __VA_ARGS__})

Test(cl_query, strings_of_any_length_come_back_whole) {
	cl_context context = create_context(first_device().device);
	static const size_t lengths[] = {1, 254, 255, 256, 257, 512, 100000};
	for (size_t i = 0; i < GP_LENGTH(lengths); i++) {
		const char *source = format("%*s", (int)lengths[i], ";");
		cl_program program = CL(clCreateProgramWithSource)(
			context, 1, &source, NULL, NULL);
		cr_expect_str_eq(string(OF(GP_CL_PROGRAM, .program = program),
					 CL_PROGRAM_SOURCE),
			source);
	}
}

Test(cl_query, reaches_memory_queues_and_events) {
	cl_device_id device = first_device().device;
	cl_context context = create_context(device);
	cl_command_queue queue =
		CL(clCreateCommandQueueWithProperties)(context, device,
			(cl_queue_properties[]){CL_QUEUE_PROPERTIES,
				CL_QUEUE_PROFILING_ENABLE, 0},
			NULL);
	cl_mem buffer = CL(clCreateBuffer)(context, 0, 1234, NULL, NULL);
	cl_mem image = CL(clCreateImage)(context, 0,
		&(cl_image_format){CL_RGBA, CL_UNORM_INT8},
		&(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 24, 8}, NULL, NULL);
	cl_sampler sampler = CL(clCreateSamplerWithProperties)(context,
		(cl_sampler_properties[]){
			CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0},
		NULL);
	cl_event event = NULL;
	CL(clEnqueueWriteBuffer)
	(queue, buffer, CL_TRUE, 0, 4, "abc", 0, NULL, &event);
	CL(clFinish)(queue);

	cr_expect_eq(number(OF(GP_CL_CONTEXT, .context = context),
			     CL_CONTEXT_NUM_DEVICES),
		1);
	cr_expect_eq(
		number(OF(GP_CL_QUEUE, .queue = queue), CL_QUEUE_PROPERTIES),
		CL_QUEUE_PROFILING_ENABLE);
	cr_expect_eq(
		number(OF(GP_CL_MEMORY, .memory = buffer), CL_MEM_SIZE), 1234);
	cr_expect_eq(
		number(OF(GP_CL_IMAGE, .memory = image), CL_IMAGE_WIDTH), 24);
	cr_expect_eq(number(OF(GP_CL_SAMPLER, .sampler = sampler),
			     CL_SAMPLER_FILTER_MODE),
		CL_FILTER_LINEAR);
	cr_expect_eq(
		number(OF(GP_CL_EVENT, .event = event), CL_EVENT_COMMAND_TYPE),
		CL_COMMAND_WRITE_BUFFER);
	/* Nanoseconds of uptime: more than 32 bits. */
	cr_expect_gt(number(OF(GP_CL_EVENT_PROFILING, .event = event),
			     CL_PROFILING_COMMAND_END),
		UINT32_MAX);
}

Test(cl_query, reaches_builds_and_kernels) {
	cl_device_id device = first_device().device;
	const char *source = "__attribute__((reqd_work_group_size(4, 1, 1)))\n"
			     "kernel void fill(int a, global int *cells) {}";
	cl_program program = CL(clCreateProgramWithSource)(
		create_context(device), 1, &source, NULL, NULL);
	CL(clBuildProgram)(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL);
	cl_kernel kernel = CL(clCreateKernel)(program, "fill", NULL);

	cr_expect_str_eq(string(OF(GP_CL_PROGRAM_BUILD, .program = program,
					.device = device),
				 CL_PROGRAM_BUILD_OPTIONS),
		"-cl-kernel-arg-info");
	cr_expect_eq(
		number(OF(GP_CL_KERNEL, .kernel = kernel), CL_KERNEL_NUM_ARGS),
		2);
	cr_expect_str_eq(string(OF(GP_CL_KERNEL_ARGUMENT, .kernel = kernel,
					.argument = 1),
				 CL_KERNEL_ARG_NAME),
		"cells");
	cr_expect_geq(number(OF(GP_CL_KERNEL_WORK_GROUP, .kernel = kernel,
				     .device = device),
			      CL_KERNEL_WORK_GROUP_SIZE),
		4);
}

Test(cl_query, errors_have_names) {
	struct gp_cl_subject device = first_device();
	char *text = "stale";
	uint64_t value = 0;
	cr_expect_str_eq(
		gp_cl_error_name(gp_cl_get_string(&device, 1, &text)).text,
		"CL_INVALID_VALUE");
	cr_expect_null(text);
	/* Three numbers, and then an empty string. */
	cr_expect_eq(gp_cl_get_number(
			     &device, CL_DEVICE_MAX_WORK_ITEM_SIZES, &value),
		CL_INVALID_VALUE);
	cr_expect_eq(gp_cl_get_number(&device, CL_DEVICE_IL_VERSION, &value),
		CL_INVALID_VALUE);
	cr_expect_str_eq(
		gp_cl_error_name(
			gp_cl_get_number(&OF(GP_CL_PIPE, .memory = NULL),
				CL_PIPE_PACKET_SIZE, &value))
			.text,
		"CL_INVALID_MEM_OBJECT");
	cr_expect_str_eq(gp_cl_error_name(-9999).text, "OpenCL error -9999");
}
