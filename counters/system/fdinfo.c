#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/system/clients.h"
#include "counters/system/fdinfo.h"
#include "counters/system/file.h"
#include "counters/system/poller.h"
#include "counters/system/usage_counters.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/*
 * The files are read after each swap, and a frame gets the difference between
 * the readings at its two ends. Each period has a budget of readings and of
 * CPU time; once either is spent, the period's other frames stay empty.
 */
#define PERIOD_NS (200 * GP_NS_PER_MS)
#define READINGS_PER_PERIOD 100
/* 2% of a core: some kernels write the file under a lock that submits need. */
#define CPU_US_PER_PERIOD 4000

/* How far the time between two readings may be from the frame's length. */
#define SKEW_DIVISOR 4

#define SCAN_INTERVAL_NS GP_NS_PER_S

/* amdgpu names an engine only once it is used, too late for the header. */
static const char amdgpu_engines[][8] = {
	"gfx", "compute", "dma", "dec", "enc", "jpeg"};

/* The reading that followed a swap. */
struct boundary {
	struct gp_usage usage;
	int64_t swap_returned_ns; /* 0 if the reading is of no use */
	int64_t read_ns;
	uint32_t generation;
};

/* The last two of a surface's boundaries, which take turns. */
struct track {
	struct boundary boundaries[2];
	unsigned newest;
	int64_t memory_due_ns;
};

struct source {
	struct gp_source base;
	struct gp_usage_offer offer;
	const struct gp_request *request;
	struct gp_poller poller;

	/* Shared with the render threads. Both wrap. */
	_Atomic uint32_t last_swapped[GP_POLLER_SLOTS];
	_Atomic uint32_t cpu_us;

	/* The poller's own, once it runs. */
	struct gp_clients clients;
	int64_t scanned_ns;
	struct track tracks[GP_POLLER_SLOTS];
};

struct sampler {
	struct gp_sampler base;
	struct source *source;
	struct gp_poller_user user;
	int64_t period_ends_ns;
	uint32_t period_start_cpu_us;
	unsigned readings;
};

static bool frames_it(const struct boundary *start, const struct boundary *end,
	const struct gp_frame *frame) {
	int64_t frame_ns = frame->swap_returned_ns - frame->started_ns;
	return start->swap_returned_ns != 0 &&
		start->swap_returned_ns == frame->started_ns &&
		start->generation == end->generation &&
		llabs(end->read_ns - start->read_ns - frame_ns) <=
		frame_ns / SKEW_DIVISOR;
}

static void fill(const struct source *source, struct gp_frame *frame,
	const struct boundary *start, const struct boundary *end) {
	const struct gp_usage_span span = {
		.start = frames_it(start, end, frame) ? &start->usage : NULL,
		.end = &end->usage,
		.frame_ns = frame->swap_returned_ns - frame->started_ns,
	};
	for (size_t i = 0; i < source->request->input_count; i++) {
		const struct gp_input *input = &source->request->inputs[i];
		gp_frame_set(frame, input->cell,
			gp_usage_value(
				&source->offer, &span, input->counter->key));
	}
}

/* False if a client has gone. */
static bool measure(struct source *source, struct gp_frame *frame) {
	size_t slot = gp_poller_slot(frame);
	struct track *track = &source->tracks[slot];
	const struct boundary *start = &track->boundaries[track->newest];
	track->newest ^= 1;
	struct boundary *end = &track->boundaries[track->newest];

	bool memory_due = frame->swap_returned_ns >= track->memory_due_ns;
	bool read = gp_clients_read(&source->clients, &end->usage,
		memory_due ? GP_USAGE_EVERYTHING : GP_USAGE_ENGINES_ONLY,
		frame->swap_returned_ns);
	end->read_ns = gp_now_ns();
	end->generation = source->clients.generation;
	bool in_time = atomic_load(&source->last_swapped[slot]) ==
		(uint32_t)frame->number;
	end->swap_returned_ns = read && in_time ? frame->swap_returned_ns : 0;
	if (read && in_time) {
		fill(source, frame, start, end);
		if (memory_due) {
			track->memory_due_ns =
				frame->swap_returned_ns + PERIOD_NS;
		}
	}
	return read || source->clients.count == 0;
}

static void poll_clients(struct gp_poller *poller) {
	struct source *source = GP_CONTAINER_OF(poller, struct source, poller);
	bool scan = false;
	for (size_t slot = 0; slot < GP_POLLER_SLOTS; slot++) {
		struct gp_frame *frame = gp_poller_take(poller, slot);
		if (frame) {
			scan |= !measure(source, frame) ||
				frame->swap_returned_ns - source->scanned_ns >
					SCAN_INTERVAL_NS;
			gp_poller_finish(poller, frame);
		}
	}
	if (scan) {
		gp_clients_scan(&source->clients);
		source->scanned_ns = gp_now_ns();
	}
	atomic_store_explicit(&source->cpu_us,
		(uint32_t)(gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) / 1000),
		memory_order_relaxed);
}

static void swapped(struct gp_sampler *base, struct gp_frame *frame) {
	struct sampler *sampler = GP_CONTAINER_OF(base, struct sampler, base);
	struct source *source = sampler->source;
	atomic_store_explicit(&source->last_swapped[gp_poller_slot(frame)],
		(uint32_t)frame->number, memory_order_release);
	uint32_t cpu_us =
		atomic_load_explicit(&source->cpu_us, memory_order_relaxed);
	if (frame->swap_returned_ns >= sampler->period_ends_ns) {
		sampler->period_ends_ns = frame->swap_returned_ns + PERIOD_NS;
		sampler->period_start_cpu_us = cpu_us;
		sampler->readings = 0;
	}
	if (sampler->readings < READINGS_PER_PERIOD &&
		cpu_us - sampler->period_start_cpu_us < CPU_US_PER_PERIOD) {
		sampler->readings++;
		gp_poller_leave(&sampler->user, frame);
	}
}

static bool collect(struct gp_sampler *base) {
	struct sampler *sampler = GP_CONTAINER_OF(base, struct sampler, base);
	return gp_poller_collect(&sampler->user);
}

static struct gp_sampler *open_sampler(struct gp_source *base,
	const struct gp_request *request, struct gp_queue *queue) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	if (!source->request) {
		source->request = request;
	}
	if (!gp_poller_start(&source->poller, "gpuprof-fdinfo", poll_clients)) {
		return NULL;
	}
	struct sampler *sampler = calloc(1, sizeof(*sampler));
	if (!sampler) {
		return NULL;
	}
	sampler->source = source;
	sampler->user.poller = &source->poller;
	return &sampler->base;
}

static void close_sampler(struct gp_sampler *base) {
	free(GP_CONTAINER_OF(base, struct sampler, base));
}

static bool list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	gp_usage_list(&source->offer, &source->clients.layout, base, catalogue);
	return true;
}

static void explain_no_time(
	const struct gp_drm_device *device, struct gp_status *status) {
	/* panfrost takes 1; panthor takes a mask of cycles (1) and time (2). */
	char path[GP_KERNEL_PATH_MAX];
	gp_kernel_path(path, device->sysfs, "profiling");
	status->curable = access(path, F_OK) == 0;
	if (status->curable) {
		gp_status_set(status,
			"%s counts no GPU time while its profiling is off; as "
			"root, run 'echo %d > %s'",
			device->label,
			strcmp(device->driver, "panthor") == 0 ? 3 : 1, path);
	} else {
		gp_status_set(status,
			"this kernel counts no GPU time for each process on %s",
			device->label);
	}
}

static bool probe(struct source *source, struct gp_status *status) {
	struct gp_clients *clients = &source->clients;
	const struct gp_drm_device *device = &clients->device;
	clients->omits_zeros = strcmp(device->driver, "amdgpu") == 0;
	for (size_t i = 0;
		clients->omits_zeros && i < GP_LENGTH(amdgpu_engines); i++) {
		gp_usage_name_index(&clients->layout.engines, amdgpu_engines[i],
			strlen(amdgpu_engines[i]));
	}
	gp_clients_scan(clients);
	source->scanned_ns = gp_now_ns();

	struct gp_usage usage;
	if (!gp_clients_read(
		    clients, &usage, GP_USAGE_EVERYTHING, source->scanned_ns)) {
		gp_status_set(status,
			"/proc/self/fdinfo has no usage stats for %s: the "
			"driver keeps none, or the process has not opened it",
			device->label);
		return false;
	}
	source->offer = gp_usage_offer(&clients->layout, &usage);
	if (source->offer.timed_engines == 0) {
		explain_no_time(device, status);
	} else {
		gp_status_set(
			status, "this process's use of %s", device->label);
	}
	return (source->offer.timed_engines | source->offer.cycle_engines |
		       source->offer.regions) != 0;
}

static struct gp_source *create(
	const struct gp_host *host, struct gp_status *status) {
	if (!host->gpu->found) {
		*status = host->gpu->why_not;
		return NULL;
	}
	struct source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	source->clients.device = host->gpu->device;
	if (!probe(source, status)) {
		gp_clients_finish(&source->clients);
		free(source);
		return NULL;
	}
	return &source->base;
}

static void finish(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	gp_clients_finish(&source->clients);
}

const struct gp_source_impl gp_fdinfo_source = {
	.name = "fdinfo",
	.create = create,
	.list = list,
	.knows = gp_usage_knows,
	.open = open_sampler,
	.swapped = swapped,
	.collect = collect,
	.close = close_sampler,
	.finish = finish,
};
