/* The part that runs on the game's threads: it hands each swap to a worker. */
#include <stdlib.h>

#include "counters/empty.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "mali/counters.h"
#include "mali/drivers/drivers.h"
#include "mali/source.h"
#include "mali/worker.h"

#define CLOSE_WAIT_NS (100 * GP_NS_PER_MS)
#define SYNC_WAIT_NS GP_NS_PER_S
#define SYNC_SLICE_NS (50 * GP_NS_PER_MS)

struct source {
	struct gp_source base;
	struct gp_mali_device device;
	bool sync;
	struct gp_mali_worker *worker; /* from the first sampler on */
};

struct sampler {
	struct gp_sampler base;
	struct gp_mali_worker *worker;
	struct gp_queue *queue;
	bool sync;
	struct gp_mali_swap *latest; /* in the backlog, or served by now */
	uint32_t ticket; /* its ticket */

	/* Of a frame that is broken into passes. */
	int64_t cut_ns; /* 0 in any other */
	struct gp_frame *pass; /* the open one */
	struct gp_frame *last_pass; /* from `end` to `swapped` */
};

static struct source *source_of(struct gp_source *base) {
	return GP_CONTAINER_OF(base, struct source, base);
}

static struct sampler *sampler_of(struct gp_sampler *base) {
	return GP_CONTAINER_OF(base, struct sampler, base);
}

static struct gp_source *create(
	const struct gp_host *host, struct gp_status *status) {
	struct gp_mali_device device;
	if (!gp_mali_device_find(&device, host, status) ||
		!device.interfaces[0]) {
		return NULL;
	}
	struct source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	source->device = device;
	source->sync = host->sync;
	return &source->base;
}

static bool list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	struct source *source = source_of(base);
	gp_mali_counters_list(catalogue, base, &source->device,
		source->sync ? GP_ATTRIBUTION_FRAME : GP_ATTRIBUTION_CLOCK);
	return true;
}

static struct gp_sampler *open_sampler(struct gp_source *base,
	const struct gp_request *request, struct gp_queue *queue) {
	struct source *source = source_of(base);
	if (!source->worker) {
		source->worker = gp_mali_worker_create(
			base->impl, &source->device, request);
	}
	struct sampler *sampler =
		source->worker ? calloc(1, sizeof(*sampler)) : NULL;
	if (!sampler) {
		gp_explain_empty(base->impl,
			"cannot start the thread for Mali counters, so their "
			"cells stay empty; check the memory and thread limits");
		return NULL;
	}
	sampler->worker = source->worker;
	sampler->sync = source->sync;
	sampler->queue = queue;
	source->worker->users++;
	gp_wakeup_send(&source->worker->base.wakeup);
	return &sampler->base;
}

static void end(struct gp_sampler *base, struct gp_frame *frame) {
	struct sampler *sampler = sampler_of(base);
	sampler->last_pass = frame ? sampler->pass : NULL;
	sampler->pass = NULL;
	if (frame) {
		sampler->worker->last_swap_called_ns = frame->swap_called_ns;
	}
}

static void await_dump(const struct sampler *sampler) {
	struct gp_mali_worker *worker = sampler->worker;
	int64_t deadline = gp_now_ns() + SYNC_WAIT_NS;
	while (sampler->latest &&
		gp_mali_backlog_has(&worker->backlog, sampler->ticket) &&
		!gp_mali_worker_is_stuck(worker) && gp_now_ns() < deadline) {
		gp_wakeup_wait(&sampler->latest->served, SYNC_SLICE_NS);
	}
}

/* The stretch of work that one dump is to count, and the row that it fills. */
struct stretch {
	struct gp_frame *row; /* or NULL */
	int64_t started_ns, called_ns, returned_ns;
	bool is_done; /* the GPU is idle, and the game waits for the dump */
};

static void ask_for_dump(struct sampler *sampler, struct stretch stretch) {
	struct gp_mali_worker *worker = sampler->worker;
	uint32_t ticket = 0;
	struct gp_mali_swap *swap =
		gp_mali_backlog_reserve(&worker->backlog, &ticket);
	if (!swap) {
		return;
	}
	swap->started_ns = stretch.started_ns;
	swap->called_ns = stretch.called_ns;
	swap->returned_ns = stretch.returned_ns;
	gp_fence_place(&swap->fence, stretch.is_done ? NULL : sampler->queue,
		stretch.returned_ns);
	if (stretch.row && !worker->silent) {
		gp_frame_hold(stretch.row);
		swap->frame = stretch.row;
	}
	swap->owner = &sampler->base;
	sampler->latest = swap;
	sampler->ticket = ticket;
	gp_mali_backlog_publish(swap, ticket);
	gp_wakeup_send(&worker->base.wakeup);
	if (stretch.is_done) {
		await_dump(sampler);
	}
}

/* The counters are the whole GPU's, so only an idle one divides two passes. */
static void finish_pass(struct sampler *sampler, struct gp_frame *pass) {
	sampler->queue->impl->wait_idle(sampler->queue);
	await_dump(sampler); /* the frame before may not have had its own yet */
	int64_t now_ns = gp_now_ns();
	sampler->worker->last_swap_called_ns = now_ns;
	ask_for_dump(sampler,
		(struct stretch){
			.row = pass,
			.started_ns = sampler->cut_ns,
			.called_ns = now_ns,
			.returned_ns = now_ns,
			.is_done = true,
		});
	sampler->cut_ns = now_ns;
}

static void cut(struct gp_sampler *base, struct gp_frame *pass) {
	struct sampler *sampler = sampler_of(base);
	finish_pass(sampler, sampler->pass);
	sampler->pass = pass;
}

static void swapped(struct gp_sampler *base, struct gp_frame *frame) {
	struct sampler *sampler = sampler_of(base);
	if (sampler->cut_ns == 0) {
		ask_for_dump(sampler,
			(struct stretch){
				.row = frame,
				.started_ns = frame->started_ns,
				.called_ns = frame->swap_called_ns,
				.returned_ns = frame->swap_returned_ns,
				.is_done = sampler->sync,
			});
		return;
	}
	/* Any earlier, it would store a depth buffer that the swap drops. */
	finish_pass(sampler, sampler->last_pass);
	sampler->cut_ns = 0;
	const struct gp_request *request = sampler->worker->request;
	for (size_t i = 0; i < request->input_count; i++) {
		gp_sum_passes(frame, request->inputs[i].cell);
	}
}

static bool collect(struct gp_sampler *base) {
	struct gp_mali_worker *worker = sampler_of(base)->worker;
	if (gp_mali_worker_is_stuck(worker)) {
		gp_mali_backlog_release(&worker->backlog, base);
	}
	return gp_mali_backlog_holds(&worker->backlog, base);
}

static void close_sampler(struct gp_sampler *base) {
	struct sampler *sampler = sampler_of(base);
	/* The shim drains only the contexts that it can make current. */
	int64_t deadline = gp_now_ns() + CLOSE_WAIT_NS;
	while (collect(base) && gp_now_ns() < deadline) {
		gp_sleep_ns(GP_NS_PER_MS);
	}
	gp_mali_backlog_abandon(&sampler->worker->backlog, base);
	sampler->worker->users--;
	gp_wakeup_send(&sampler->worker->base.wakeup);
	free(sampler);
}

const struct gp_source_impl gp_mali_source = {
	.name = "mali",
	.create = create,
	.list = list,
	.knows = gp_mali_counters_know,
	.open = open_sampler,
	.cut = cut,
	.cut_cost = GP_CUT_WAITS,
	.end = end,
	.swapped = swapped,
	.collect = collect,
	.close = close_sampler,
};
