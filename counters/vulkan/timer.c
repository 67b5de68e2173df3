/* A frame's GPU time is the time in which any of its batches ran. */
#include <pthread.h>
#include <stdlib.h>

#include "counters/catalogue.h"
#include "counters/empty.h"
#include "counters/gpu_time.h"
#include "counters/util/array.h"
#include "counters/vulkan/source.h"
#include "counters/vulkan/stamps.h"
#include "counters/vulkan/timer.h"

#define BATCHES_IN_FLIGHT 1024
/* A frame that loads a level may have thousands, and each takes memory. */
#define BATCHES_PER_FRAME 256
#define FRAMES_IN_FLIGHT 64
#define MAX_QUEUES 16

struct batch {
	struct gp_vk_stamp_pair pair;
	uint64_t ticks[2];
};

/* A frame's batches, by their numbers. */
struct span {
	struct gp_frame *frame;
	uint64_t first, end;
};

struct timer_source {
	struct gp_source base;
	bool has_latency;
};

struct gp_vk_timer {
	struct gp_sampler base;
	const struct gp_request *request;
	struct gp_vk_queue *queue;
	const struct gp_vk *vk;
	bool wants_latency;
	struct gp_gpu_clock clock;
	bool has_presented; /* and `collect` has yet to follow */

	/* For all below. It is never held across one of the game's calls. */
	pthread_mutex_t lock;
	bool measuring; /* only the presenting thread changes it */
	bool missed, failed;
	bool lacks_passes; /* in the open frame */
	struct gp_vk_breakdown breakdown;
	const struct gp_vk_queue *first_queue; /* of the open frame */
	struct span ended; /* until its present returns */
	uint64_t presents;
	/* Batches' numbers only grow. */
	uint64_t open_from, claimed, read;
	uint64_t spans_begun, spans_filled;
	struct gp_vk_stamps stamps[MAX_QUEUES];
	struct span spans[FRAMES_IN_FLIGHT];
	struct batch batches[BATCHES_IN_FLIGHT];
};

static struct gp_vk_timer *timer_of(struct gp_sampler *sampler) {
	return GP_CONTAINER_OF(sampler, struct gp_vk_timer, base);
}

static struct gp_source *timer_create_source(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_vk_queue *queue = gp_vk_from_queue(host->queue);
	if (!queue) {
		gp_status_set(status, "only for games that use Vulkan");
		return NULL;
	}
	const struct gp_vk *vk = queue->vk;
	if (vk->timestamp_bits == 0) {
		gp_status_set(status,
			"the Vulkan device has no timestamps (use gpu_busy_ms where the kernel has it)");
		return NULL;
	}
	struct timer_source *source = calloc(1, sizeof(*source));
	if (!source) {
		return NULL;
	}
	source->has_latency = vk->GetCalibratedTimestamps != NULL;
	gp_status_set(status, "timestamps round each submit, %u bits%s",
		vk->timestamp_bits,
		source->has_latency
			? ""
			: "; latency needs VK_EXT_calibrated_timestamps");
	return &source->base;
}

static bool timer_list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	const struct timer_source *source =
		GP_CONTAINER_OF(base, struct timer_source, base);
	gp_gpu_time_list(catalogue, base, GP_GPU_TIME, GP_PRESETS_CHEAP);
	if (source->has_latency) {
		gp_gpu_time_list(
			catalogue, base, GP_GPU_LATENCY, GP_PRESETS_CHEAP);
	}
	return true;
}

static struct gp_sampler *timer_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *base) {
	const struct gp_vk_queue *queue = gp_vk_from_queue(base);
	struct gp_vk_timer *timer = queue && queue->vk->timestamp_bits != 0
		? calloc(1, sizeof(*timer))
		: NULL;
	if (!timer) {
		return NULL;
	}
	timer->request = request;
	timer->queue = GP_CONTAINER_OF(base, struct gp_vk_queue, base);
	timer->vk = queue->vk;
	for (size_t i = 0; i < request->input_count; i++) {
		timer->wants_latency |=
			request->inputs[i].counter->key == GP_GPU_LATENCY &&
			timer->vk->GetCalibratedTimestamps;
	}
	pthread_mutex_init(&timer->lock, NULL);
	timer->queue->timer = timer;
	return &timer->base;
}

static struct gp_vk_stamps *stamps_for(
	struct gp_vk_timer *timer, const struct gp_vk_queue *queue) {
	for (size_t i = 0; i < MAX_QUEUES; i++) {
		struct gp_vk_stamps *stamps = &timer->stamps[i];
		if (!stamps->queue || stamps->queue == queue) {
			stamps->queue = queue;
			return stamps;
		}
	}
	return NULL;
}

static struct batch *batch_at(struct gp_vk_timer *timer, uint64_t number) {
	return &timer->batches[number % BATCHES_IN_FLIGHT];
}

/* The batches of a frame stay until all of them have been read. */
static bool has_room(const struct gp_vk_timer *timer) {
	uint64_t oldest = timer->read;
	uint64_t needed = timer->spans_filled < timer->spans_begun
		? timer->spans[timer->spans_filled % FRAMES_IN_FLIGHT].first
		: timer->ended.first;
	oldest = needed < oldest ? needed : oldest;
	return timer->claimed - oldest < BATCHES_IN_FLIGHT &&
		timer->claimed - timer->open_from < BATCHES_PER_FRAME;
}

static bool claim(struct gp_vk_timer *timer, const struct gp_vk_queue *queue,
	VkCommandBuffer buffers[2]) {
	if (timer->claimed == timer->open_from) {
		timer->first_queue = queue;
	}
	/* Only the extension promises that queues share a clock. */
	bool comparable = queue == timer->first_queue ||
		timer->vk->GetCalibratedTimestamps;
	struct gp_vk_stamps *stamps =
		queue->has_timestamps && comparable && has_room(timer)
		? stamps_for(timer, queue)
		: NULL;
	return stamps &&
		gp_vk_stamps_claim(stamps, timer->presents,
			&batch_at(timer, timer->claimed)->pair, buffers);
}

uint64_t gp_vk_timer_bracket(struct gp_vk_timer *timer,
	const struct gp_vk_queue *queue, VkCommandBuffer buffers[2]) {
	pthread_mutex_lock(&timer->lock);
	bool claimed = timer->measuring && !timer->missed && !timer->failed &&
		claim(timer, queue, buffers);
	uint64_t number = claimed ? timer->claimed++ : GP_VK_UNTIMED;
	timer->missed |= !claimed;
	pthread_mutex_unlock(&timer->lock);
	return number;
}

void gp_vk_timer_miss(struct gp_vk_timer *timer) {
	pthread_mutex_lock(&timer->lock);
	timer->missed = true;
	pthread_mutex_unlock(&timer->lock);
}

void gp_vk_timer_fail(struct gp_vk_timer *timer) {
	pthread_mutex_lock(&timer->lock);
	timer->failed = true;
	pthread_mutex_unlock(&timer->lock);
	gp_explain_empty(&gp_vk_timer_source,
		"a submit failed, so the device's later frames have no GPU time (it is lost or out of memory)");
}

static void calibrate(struct gp_vk_timer *timer) {
	int64_t before_ns = gp_now_ns();
	VkCalibratedTimestampInfoEXT info = {
		.sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
		.timeDomain = VK_TIME_DOMAIN_DEVICE_EXT,
	};
	uint64_t ticks = 0, deviation = 0;
	VkResult result = timer->vk->GetCalibratedTimestamps(
		timer->vk->handle, 1, &info, &ticks, &deviation);
	gp_gpu_clock_note(
		&timer->clock, before_ns, result == VK_SUCCESS ? ticks : 0);
}

static void timer_begin(struct gp_sampler *sampler, int64_t started_ns) {
	struct gp_vk_timer *timer = timer_of(sampler);
	if (timer->wants_latency &&
		started_ns >= timer->clock.next_reading_ns) {
		calibrate(timer);
	}
	if (!timer->measuring) {
		pthread_mutex_lock(&timer->lock);
		timer->measuring = true;
		timer->missed = false;
		pthread_mutex_unlock(&timer->lock);
	}
}

void gp_vk_timer_pause(struct gp_vk_timer *timer) {
	if (timer->measuring) {
		pthread_mutex_lock(&timer->lock);
		timer->measuring = false;
		timer->open_from = timer->claimed;
		gp_vk_breakdown_drop_unlisted(&timer->breakdown);
		pthread_mutex_unlock(&timer->lock);
	}
}

/* The next frame opens at once: other threads submit during a present. */
static void timer_end(struct gp_sampler *sampler, struct gp_frame *frame) {
	struct gp_vk_timer *timer = timer_of(sampler);
	pthread_mutex_lock(&timer->lock);
	timer->ended = (struct span){
		.frame = timer->measuring && !timer->missed ? frame : NULL,
		.first = timer->open_from,
		.end = timer->claimed,
	};
	timer->open_from = timer->claimed;
	timer->measuring = frame != NULL;
	timer->missed = timer->lacks_passes = false;
	if (timer->breakdown.runs) {
		gp_vk_breakdown_drop_unlisted(&timer->breakdown);
	}
	timer->presents++;
	pthread_mutex_unlock(&timer->lock);
}

/* The rest is left to `collect`, which takes the lock anyway. */
static void timer_swapped(struct gp_sampler *sampler, struct gp_frame *frame) {
	timer_of(sampler)->has_presented = true;
}

static void hold_ended_frame(struct gp_vk_timer *timer) {
	if (timer->ended.frame &&
		timer->spans_begun - timer->spans_filled < FRAMES_IN_FLIGHT) {
		gp_frame_hold(timer->ended.frame);
		timer->spans[timer->spans_begun++ % FRAMES_IN_FLIGHT] =
			timer->ended;
	}
	timer->ended = (struct span){.first = timer->open_from};
	timer->has_presented = false;
}

static int64_t ticks_between(
	const struct gp_vk_timer *timer, uint64_t from, uint64_t to) {
	return gp_gpu_ticks_between(timer->vk->timestamp_bits, from, to);
}

/* By their starts. Each queue's are in order already, so few have to move. */
static void sort_batches(struct gp_vk_timer *timer, const struct span *span) {
	for (uint64_t i = span->first + 1; i < span->end; i++) {
		struct batch moved = *batch_at(timer, i);
		uint64_t to = i;
		for (; to > span->first &&
			ticks_between(timer, batch_at(timer, to - 1)->ticks[0],
				moved.ticks[0]) < 0;
			to--) {
			*batch_at(timer, to) = *batch_at(timer, to - 1);
		}
		*batch_at(timer, to) = moved;
	}
}

static void fill_frame(struct gp_vk_timer *timer, const struct span *span) {
	sort_batches(timer, span);
	int64_t busy = 0;
	uint64_t until = batch_at(timer, span->first)->ticks[0];
	for (uint64_t i = span->first; i < span->end; i++) {
		const uint64_t *ticks = batch_at(timer, i)->ticks;
		int64_t length = ticks_between(timer, ticks[0], ticks[1]);
		int64_t beyond = ticks_between(timer, until, ticks[1]);
		if (length < 0) {
			return; /* the clock was reset */
		}
		if (beyond > 0) {
			busy += beyond < length ? beyond : length;
			until = ticks[1];
		}
	}
	double latency_ms = NAN;
	struct gp_gpu_reading at = timer->clock.reading;
	if (span->first < span->end) {
		latency_ms = gp_gpu_latency_ms(at,
			gp_vk_ms_between(timer->vk, at.ticks, until),
			span->frame);
		/* Unlike GL's, the work may be over well before the present. */
		latency_ms = latency_ms < 0 ? 0 : latency_ms;
	}
	gp_gpu_time_fill(timer->request, span->frame,
		gp_vk_ticks_to_ms(timer->vk, busy), latency_ms);
}

static void read_batches(struct gp_vk_timer *timer) {
	while (!timer->failed && timer->read < timer->open_from) {
		struct batch *batch = batch_at(timer, timer->read);
		VkResult result = gp_vk_stamps_read(
			timer->vk, batch->pair, timer->presents, batch->ticks);
		timer->failed = result < 0;
		if (result != VK_SUCCESS) {
			return;
		}
		gp_vk_breakdown_read(&timer->breakdown, timer->vk, timer->read,
			batch->ticks);
		timer->read++;
	}
}

void gp_vk_timer_add_passes(
	struct gp_vk_timer *timer, const struct gp_vk_submitted *buffer) {
	pthread_mutex_lock(&timer->lock);
	/* This submit will overwrite what an earlier frame has yet to read. */
	if (buffer->passes && buffer->passes->users > 1) {
		read_batches(timer);
	}
	/* Another thread may have ended the frame since the batch was given. */
	if (buffer->batch >= timer->open_from) {
		bool added = buffer->is_wanted && !buffer->has_uncut_pass &&
			gp_vk_breakdown_add(&timer->breakdown, buffer);
		timer->lacks_passes |= !added;
	}
	pthread_mutex_unlock(&timer->lock);
}

void gp_vk_timer_list_passes(
	struct gp_vk_timer *timer, struct gp_vk_pass_taker *taker) {
	pthread_mutex_lock(&timer->lock);
	if (!timer->missed && !timer->lacks_passes) {
		gp_vk_breakdown_list(&timer->breakdown, taker);
	}
	pthread_mutex_unlock(&timer->lock);
}

/* The rows come after the work, so they are matched to it by their order. */
static void timer_cut(struct gp_sampler *sampler, struct gp_frame *pass) {
}

static bool release_frames(struct gp_vk_timer *timer) {
	for (; timer->spans_filled < timer->spans_begun;
		timer->spans_filled++) {
		const struct span *span =
			&timer->spans[timer->spans_filled % FRAMES_IN_FLIGHT];
		bool complete = span->end <= timer->read;
		if (!complete && !timer->failed) {
			return true;
		}
		if (complete && span->frame->next_pass) {
			gp_vk_breakdown_drop(&timer->breakdown, span->first);
			gp_vk_breakdown_fill(&timer->breakdown, span->end,
				timer->request, span->frame);
		}
		if (complete) {
			fill_frame(timer, span);
		}
		gp_frame_release(span->frame);
	}
	if (timer->breakdown.runs) {
		gp_vk_breakdown_drop(&timer->breakdown, timer->open_from);
	}
	return false;
}

static bool timer_collect(struct gp_sampler *sampler) {
	struct gp_vk_timer *timer = timer_of(sampler);
	pthread_mutex_lock(&timer->lock);
	if (timer->has_presented) {
		hold_ended_frame(timer);
	}
	read_batches(timer);
	bool holds_frames = release_frames(timer);
	pthread_mutex_unlock(&timer->lock);
	return holds_frames;
}

static void timer_close(struct gp_sampler *sampler) {
	struct gp_vk_timer *timer = timer_of(sampler);
	timer->queue->timer = NULL;
	timer->failed = true;
	release_frames(timer);
	gp_vk_breakdown_drop(&timer->breakdown, UINT64_MAX);
	for (size_t i = 0; i < MAX_QUEUES && timer->stamps[i].queue; i++) {
		gp_vk_stamps_finish(&timer->stamps[i]);
	}
	pthread_mutex_destroy(&timer->lock);
	free(timer);
}

const struct gp_source_impl gp_vk_timer_source = {
	.name = "vulkan_timer",
	.any_gpu = true,
	.create = timer_create_source,
	.list = timer_list,
	.knows = gp_gpu_time_knows,
	.open = timer_open,
	.begin = timer_begin,
	.cut = timer_cut,
	.cut_cost = GP_CUT_TIMES,
	.can_cut = gp_gpu_time_can_cut,
	.end = timer_end,
	.swapped = timer_swapped,
	.collect = timer_collect,
	.close = timer_close,
};
