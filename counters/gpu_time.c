#include "counters/gpu_time.h"
#include "counters/catalogue.h"

/* Reading the GPU's clock can be a system call that keeps the GPU awake. */
#define READING_PERIOD_NS GP_NS_PER_S
/* A driver that gave no reading is not asked again in every frame. */
#define RETRY_PERIOD_NS (50 * GP_NS_PER_MS)

static const struct {
	char name[16];
	char description[56];
} columns[GP_GPU_TIME_KEYS] = {
	{"gpu_ms", "GPU time that the frame's work took, without idle time"},
	{"gpu_latency_ms",
		"From the swap call until the GPU finished the frame"},
};

void gp_gpu_time_list(struct gp_catalogue *catalogue, struct gp_source *source,
	enum gp_gpu_time_key key, unsigned presets) {
	gp_catalogue_add(catalogue, source,
		&(struct gp_counter){
			.name = columns[key].name,
			.unit = "ms",
			.description = columns[key].description,
			.type = GP_TYPE_REAL,
			.presets = presets,
			.key = key,
		});
}

bool gp_gpu_time_knows(const char *name) {
	return gp_name_equals(name, columns[GP_GPU_TIME].name) ||
		gp_name_equals(name, columns[GP_GPU_LATENCY].name);
}

bool gp_gpu_time_can_cut(const struct gp_counter *counter) {
	return counter->key == GP_GPU_TIME;
}

void gp_gpu_time_fill(const struct gp_request *request, struct gp_frame *frame,
	double gpu_ms, double latency_ms) {
	for (size_t i = 0; i < request->input_count; i++) {
		struct gp_input input = request->inputs[i];
		gp_frame_set(frame, input.cell,
			gp_value_real(input.counter->key == GP_GPU_TIME
					? gpu_ms
					: latency_ms));
	}
}

void gp_gpu_clock_note(
	struct gp_gpu_clock *clock, int64_t before_ns, uint64_t ticks) {
	int64_t took_ns = gp_now_ns() - before_ns;
	if (ticks != 0 && took_ns < GP_GPU_READING_ERROR_NS) {
		clock->reading = (struct gp_gpu_reading){
			.ticks = ticks, .cpu_ns = before_ns + took_ns / 2};
	}
	int64_t retry_ns = ticks == 0 ? RETRY_PERIOD_NS : 0;
	/* A slow reading is tried again, without taking over the frame. */
	clock->next_reading_ns = before_ns +
		(clock->reading.cpu_ns != 0 ? READING_PERIOD_NS : retry_ns) +
		20 * took_ns;
}

double gp_gpu_latency_ms(struct gp_gpu_reading at, double since_ms,
	const struct gp_frame *frame) {
	return at.cpu_ns != 0
		? gp_ns_to_ms(at.cpu_ns - frame->swap_called_ns) + since_ms
		: NAN;
}
