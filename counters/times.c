#include <stdlib.h>

#include "counters/catalogue.h"
#include "counters/times.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

static const struct {
	char name[12];
	char unit[8];
	char description[72];
	enum gp_type type;
} columns[GP_TIME_COLUMNS] = {
	{"frame", "frames", "The frame's number on its surface, from 1",
		GP_TYPE_COUNT},
	{"surface", "id", "The window's number, from 1 in order of first swap",
		GP_TYPE_COUNT},
	{"time_s", "s", "When the swap returned, since the process started",
		GP_TYPE_REAL},
	{"frame_ms", "ms",
		"From the return of the previous swap to the return of this one",
		GP_TYPE_REAL},
	{"cpu_ms", "ms",
		"CPU time that the swapping thread used in the frame, before the swap",
		GP_TYPE_REAL},
	{"swap_ms", "ms", "Time spent inside the real swap", GP_TYPE_REAL},
};

const char *gp_time_column_name(enum gp_time_column column) {
	return columns[column].name;
}

static struct gp_value time_in(int64_t unit_ns, int64_t ns, bool known) {
	return (struct gp_value){
		.kind = known ? GP_VALUE_REAL : GP_VALUE_ABSENT,
		.real = (double)ns / (double)unit_ns};
}

void gp_times_read(const struct gp_frame *frame, int64_t process_started_ns,
	struct gp_value values[GP_TIME_COLUMNS]) {
	int64_t returned = frame->swap_returned_ns;
	values[GP_COLUMN_FRAME] = gp_value_count(frame->number);
	values[GP_COLUMN_SURFACE] = gp_value_count(frame->surface);
	values[GP_COLUMN_TIME_S] =
		time_in(GP_NS_PER_S, returned - process_started_ns, true);
	values[GP_COLUMN_FRAME_MS] = time_in(GP_NS_PER_MS,
		returned - frame->started_ns, frame->started_ns != 0);
	values[GP_COLUMN_CPU_MS] =
		time_in(GP_NS_PER_MS, frame->cpu_ns, frame->cpu_ns >= 0);
	values[GP_COLUMN_SWAP_MS] = time_in(GP_NS_PER_MS, frame->swap_ns, true);
}

static struct gp_source *times_create(
	const struct gp_host *host, struct gp_status *status) {
	gp_status_set(status, "the CPU's clocks");
	return calloc(1, sizeof(struct gp_source));
}

static bool times_list(struct gp_source *source, struct gp_catalogue *catalogue,
	const char *wanted) {
	for (size_t i = 0; i < GP_TIME_COLUMNS; i++) {
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = columns[i].name,
				.unit = columns[i].unit,
				.description = columns[i].description,
				.type = columns[i].type,
				.presets = GP_PRESETS_CHEAP,
				.key = i,
			});
	}
	gp_catalogue_add(catalogue, source,
		&(struct gp_counter){
			.name = GP_SLOWED_COLUMN,
			.unit = "",
			.description =
				"1 if gpuprof slowed the frame, to count each pass by itself",
			.key = GP_TIME_COLUMNS,
			.unlisted = true,
		});
	return true;
}

/* Only GP_SLOWED_COLUMN needs one, as few logs have that column. */
struct sampler {
	struct gp_sampler base;
	size_t cell;
};

static struct gp_sampler *times_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *queue) {
	struct sampler *sampler = calloc(1, sizeof(*sampler));
	if (!sampler) {
		return NULL;
	}
	sampler->cell = request->inputs[0].cell;
	return &sampler->base;
}

static void times_end(struct gp_sampler *base, struct gp_frame *frame) {
	if (frame) {
		gp_frame_set(frame,
			GP_CONTAINER_OF(base, struct sampler, base)->cell,
			gp_value_count(frame->slowed));
	}
}

static void times_close(struct gp_sampler *base) {
	free(GP_CONTAINER_OF(base, struct sampler, base));
}

const struct gp_source_impl gp_times_source = {
	.name = "times",
	.any_gpu = true,
	.create = times_create,
	.list = times_list,
	.open = times_open,
	.end = times_end,
	.close = times_close,
};
