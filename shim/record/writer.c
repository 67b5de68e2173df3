#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "counters/times.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"
#include "counters/util/thread.h"
#include "shim/record/pool.h"
#include "shim/record/writer.h"

/* Well inside the 50 ms that a killed game may lose. */
#define TICK_NS (20 * GP_NS_PER_MS)
#define ROWS_PER_WAKE 256
#define FLUSH_NS GP_NS_PER_S

/* A held row goes out as it is once it is this old with this many behind it. */
#define OVERDUE_NS (500 * GP_NS_PER_MS)
#define OVERDUE_ROWS 16

/* One surface's waiting rows. A stalled surface holds up no other. */
struct queue {
	uint32_t surface;
	uint32_t length;
	struct gp_row *first, *last;
};

struct gp_writer {
	/* Shared with the render threads. */
	struct gp_row_pool pool;
	struct gp_row_pool pass_pool; /* apart, so that no frame is dropped */
	_Atomic(struct gp_row *) submitted; /* the latest first */
	_Atomic uint32_t submit_count;
	_Atomic uint64_t dropped_rows;
	atomic_bool wants_frames;
	struct gp_worker worker;

	/* Shared with the thread that exits. */
	_Atomic uint32_t flushes_asked, flushes_done;
	_Atomic uint32_t retired_count;
	atomic_bool stopping;
	struct gp_wakeup flushed;
	bool stuck;

	bool has_ticked;
	const struct gp_plan *plan;
	int64_t process_started_ns;
	struct gp_value *values;
	struct gp_pass_result *passes;
	size_t gpu_ms_cell; /* the plan's cell_count if it has none */
	struct gp_sink *sinks[8];
	size_t sink_count;
	struct queue *queues;
	size_t queue_count, queue_capacity;
	struct gp_row *still_held; /* done with, but a sampler is not */
};

struct gp_writer *gp_writer_create(
	const struct gp_plan *plan, int64_t process_started_ns) {
	struct gp_writer *writer = calloc(1, sizeof(*writer));
	struct gp_value *values = calloc(plan->slot_count, sizeof(*values));
	if (!writer || !values ||
		!gp_row_pool_init(&writer->pool, plan->cell_count)) {
		free(writer);
		free(values);
		return NULL;
	}
	writer->plan = plan;
	writer->process_started_ns = process_started_ns;
	writer->values = values;
	return writer;
}

void gp_writer_add_sink(struct gp_writer *writer, struct gp_sink *sink) {
	if (sink && writer->sink_count < GP_LENGTH(writer->sinks)) {
		writer->sinks[writer->sink_count++] = sink;
	}
}

bool gp_writer_allow_passes(struct gp_writer *writer) {
	const struct gp_plan *plan = writer->plan;
	size_t cell = 0;
	while (cell < plan->cell_count &&
		strcmp(plan->slots[GP_TIME_COLUMNS + cell].counter->name,
			"gpu_ms") != 0) {
		cell++;
	}
	writer->gpu_ms_cell = cell;
	writer->passes = malloc(GP_MAX_PASSES * sizeof(*writer->passes));
	return writer->passes &&
		gp_row_pool_init(&writer->pass_pool, plan->cell_count);
}

static struct gp_row *row_of(struct gp_frame *frame) {
	return GP_CONTAINER_OF(frame, struct gp_row, frame);
}

static bool is_held(const struct gp_row *row) {
	const struct gp_frame *part = &row->frame;
	do {
		if (atomic_load_explicit(&part->holds, memory_order_acquire) !=
			0) {
			return true;
		}
		part = part->next_pass;
	} while (part);
	return false;
}

static void recycle(struct gp_writer *writer, struct gp_row *row) {
	if (is_held(row)) {
		row->next = writer->still_held;
		writer->still_held = row;
		return;
	}
	for (struct gp_frame *part = &row->frame, *next; part; part = next) {
		next = part->next_pass;
		gp_row_pool_return(row_of(part)->pool, row_of(part));
	}
}

static void recycle_released(struct gp_writer *writer) {
	struct gp_row *row = writer->still_held;
	writer->still_held = NULL;
	while (row) {
		struct gp_row *next = row->next;
		recycle(writer, row);
		row = next;
	}
}

static void gather_passes(struct gp_writer *writer, struct gp_frame *frame) {
	size_t cell = writer->gpu_ms_cell;
	frame->passes = writer->passes;
	for (struct gp_frame *row = frame->next_pass; row;
		row = row->next_pass) {
		struct gp_pass_result *result =
			&writer->passes[frame->pass_count];
		*result = (struct gp_pass_result){
			.pass = gp_pass_of(row), .row = row};
		if (cell < writer->plan->cell_count) {
			result->gpu_ms = gp_frame_get(row, cell);
		}
		gp_pass_name(writer->passes, frame->pass_count++);
	}
}

static void retire(struct gp_writer *writer, struct gp_row *row) {
	writer->retired_count++;
	if (row->frame.number != 0) {
		if (row->frame.next_pass) {
			gather_passes(writer, &row->frame);
		}
		gp_plan_evaluate(writer->plan, &row->frame,
			writer->process_started_ns, writer->values);
		for (size_t i = 0; i < writer->sink_count; i++) {
			struct gp_sink *sink = writer->sinks[i];
			if (sink->impl->take) {
				sink->impl->take(
					sink, &row->frame, writer->values);
			}
		}
	}
	recycle(writer, row);
}

static struct queue *find_queue(struct gp_writer *writer, uint32_t surface) {
	for (size_t i = 0; i < writer->queue_count; i++) {
		if (writer->queues[i].surface == surface) {
			return &writer->queues[i];
		}
	}
	if (writer->queue_count == writer->queue_capacity) {
		struct queue *queues =
			GP_GROW(writer->queues, writer->queue_capacity);
		if (!queues) {
			return NULL;
		}
		writer->queues = queues;
		writer->queue_capacity++;
	}
	struct queue *queue = &writer->queues[writer->queue_count++];
	*queue = (struct queue){.surface = surface};
	return queue;
}

static void sort_into_queues(struct gp_writer *writer) {
	struct gp_row *oldest = NULL;
	for (struct gp_row *row = atomic_exchange(&writer->submitted, NULL),
			   *next;
		row; row = next) {
		next = row->next;
		row->next = oldest;
		oldest = row;
	}
	for (struct gp_row *row = oldest, *next; row; row = next) {
		next = row->next;
		row->next = NULL;
		struct queue *queue = row->frame.number != 0
			? find_queue(writer, row->frame.surface)
			: NULL;
		if (!queue) {
			retire(writer, row);
			continue;
		}
		*(queue->length == 0 ? &queue->first : &queue->last->next) =
			row;
		queue->length++;
		queue->last = row;
	}
}

static bool is_overdue(const struct gp_row *row, int64_t now_ns) {
	return now_ns - row->frame.swap_returned_ns > OVERDUE_NS;
}

static bool is_due(const struct gp_writer *writer, const struct queue *queue,
	int64_t now_ns) {
	return !is_held(queue->first) ||
		queue->length > writer->pool.capacity / 4 ||
		(queue->length > OVERDUE_ROWS &&
			is_overdue(queue->first, now_ns));
}

/* Of the rows that can go out, the earliest first. */
static void retire_due_rows(
	struct gp_writer *writer, int64_t now_ns, bool everything) {
	for (;;) {
		struct queue *earliest = NULL;
		for (size_t i = 0; i < writer->queue_count; i++) {
			struct queue *queue = &writer->queues[i];
			if ((everything || is_due(writer, queue, now_ns)) &&
				(!earliest ||
					queue->first->frame.swap_returned_ns <
						earliest->first->frame
							.swap_returned_ns)) {
				earliest = queue;
			}
		}
		if (!earliest) {
			return;
		}
		struct gp_row *row = earliest->first;
		earliest->first = row->next;
		earliest->length--;
		if (earliest->length == 0) {
			*earliest = writer->queues[--writer->queue_count];
		}
		retire(writer, row);
	}
}

static void preview(struct gp_writer *writer, const struct gp_frame *frame) {
	gp_plan_evaluate(writer->plan, frame, writer->process_started_ns,
		writer->values);
	for (size_t i = 0; i < writer->sink_count; i++) {
		struct gp_sink *sink = writer->sinks[i];
		if (sink->impl->preview) {
			sink->impl->preview(sink, frame, writer->values);
		}
	}
}

/* Only the game's thread can fetch their results, and it may have frozen. */
static void preview_overdue_rows(struct gp_writer *writer, int64_t now_ns) {
	for (size_t i = 0; i < writer->queue_count; i++) {
		for (const struct gp_row *row = writer->queues[i].first;
			row && is_overdue(row, now_ns); row = row->next) {
			preview(writer, &row->frame);
		}
	}
}

static void ask_sinks(struct gp_writer *writer) {
	bool wanted = false;
	for (size_t i = 0; i < writer->sink_count; i++) {
		struct gp_sink *sink = writer->sinks[i];
		wanted |= sink->impl->wants_frames &&
			sink->impl->wants_frames(sink);
	}
	writer->wants_frames = wanted;
}

static int64_t work(struct gp_worker *worker, bool woken) {
	struct gp_writer *writer =
		GP_CONTAINER_OF(worker, struct gp_writer, worker);
	bool stopping = writer->stopping;
	uint32_t asked = writer->flushes_asked;
	/* The sinks get ready in their first tick, before any row. */
	bool flushing = writer->has_ticked && asked != writer->flushes_done;
	if (writer->has_ticked) {
		recycle_released(writer);
		sort_into_queues(writer);
		int64_t now_ns = gp_now_ns();
		retire_due_rows(writer, now_ns, flushing);
		preview_overdue_rows(writer, now_ns);
	}
	writer->has_ticked = true;
	for (size_t i = 0; i < writer->sink_count; i++) {
		struct gp_sink *sink = writer->sinks[i];
		if (sink->impl->tick) {
			sink->impl->tick(sink, writer->dropped_rows);
		}
		if (stopping && sink->impl->finish) {
			sink->impl->finish(sink);
		}
	}
	ask_sinks(writer);
	if (flushing) {
		writer->flushes_done = asked;
		gp_wakeup_send(&writer->flushed);
	}
	return stopping ? -1 : TICK_NS;
}

bool gp_writer_start(struct gp_writer *writer) {
	ask_sinks(writer);
	return gp_worker_start(&writer->worker, "gpuprof-writer", work);
}

bool gp_writer_wants_frames(const struct gp_writer *writer) {
	return atomic_load_explicit(
		&writer->wants_frames, memory_order_relaxed);
}

struct gp_frame *gp_writer_claim_frame(struct gp_writer *writer) {
	if (!gp_writer_wants_frames(writer)) {
		return NULL;
	}
	struct gp_row *row = gp_row_pool_take(&writer->pool);
	if (!row) {
		writer->dropped_rows++;
		return NULL;
	}
	return &row->frame;
}

struct gp_frame *gp_writer_claim_pass(struct gp_writer *writer) {
	struct gp_row *row = gp_row_pool_take(&writer->pass_pool);
	return row ? &row->frame : NULL;
}

struct gp_pass *gp_pass_of(struct gp_frame *row) {
	return &row_of(row)->pass;
}

void gp_writer_submit(struct gp_writer *writer, struct gp_frame *frame) {
	struct gp_row *row = row_of(frame);
	uint32_t count = ++writer->submit_count;
	struct gp_row *latest = writer->submitted;
	do {
		row->next = latest;
	} while (!atomic_compare_exchange_weak(
		&writer->submitted, &latest, row));
	if (count % ROWS_PER_WAKE == 0) {
		gp_wakeup_send(&writer->worker.wakeup);
	}
}

void gp_writer_flush(struct gp_writer *writer) {
	if (writer->stuck) {
		return;
	}
	uint32_t asked = ++writer->flushes_asked;
	int64_t deadline = gp_now_ns() + FLUSH_NS;
	gp_wakeup_send(&writer->worker.wakeup);
	while (writer->flushes_done != asked && gp_now_ns() < deadline) {
		gp_wakeup_wait(&writer->flushed, deadline - gp_now_ns());
	}
	writer->stuck = writer->flushes_done != asked;
}

static uint32_t count_stuck_rows(const struct gp_writer *writer) {
	uint32_t count = writer->submit_count - writer->retired_count;
	for (size_t i = 0; i < writer->sink_count; i++) {
		struct gp_sink *sink = writer->sinks[i];
		if (sink->impl->unwritten_rows) {
			count += sink->impl->unwritten_rows(sink);
		}
	}
	return count;
}

void gp_writer_finish(struct gp_writer *writer) {
	gp_writer_flush(writer);
	uint64_t lost = writer->dropped_rows;
	if (writer->stuck) {
		lost += count_stuck_rows(writer);
	} else {
		writer->stopping = true;
		gp_wakeup_send(&writer->worker.wakeup);
		gp_thread_join(&writer->worker.thread, gp_now_ns() + FLUSH_NS);
	}
	if (lost > 0) {
		gp_log("dropped %" PRIu64
		       " rows because the log could not be written fast enough "
		       "(log to a local disk, or keep reading the pipe)",
			lost);
	}
}

void gp_writer_abandon(struct gp_writer *writer) {
	for (size_t i = 0; i < writer->sink_count; i++) {
		struct gp_sink *sink = writer->sinks[i];
		if (sink->impl->abandon) {
			sink->impl->abandon(sink);
		}
	}
}
