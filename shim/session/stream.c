#include <stdlib.h>

#include "counters/util/clock.h"
#include "shim/session/stream.h"

/*
 * Unasked, passes may add 1,500 instructions to the average frame. So after a
 * broken frame, some frames rest for each of its passes, or the time that they
 * would take at 60 a second. docs/benchmark.md has what a pass costs.
 */
#define RESTS_PER_PASS 3.0
#define SOFTWARE_RESTS_PER_PASS 1.6 /* gpu_ms makes the same cuts there */
#define REST_NS (GP_NS_PER_S / 60)
#define LEAST_REST_NS (250 * GP_NS_PER_MS)

/* How far a game may record ahead of its presents. */
#define FRAMES_AHEAD 4

/* Takes each sampler that has the step through it. */
#define TAKE_STEP(stream, step, ...) \
	for (struct gp_sampler *sampler = (stream)->takers.step, *next; \
		sampler; sampler = next) { \
		next = sampler->next.step; \
		sampler->impl->step(sampler, ##__VA_ARGS__); \
	}

#define JOIN_STEP(stream, sampler, step) \
	if ((sampler)->impl->step) { \
		(sampler)->next.step = (stream)->takers.step; \
		(stream)->takers.step = (sampler); \
	}

static bool has_cut_input(const struct gp_request *request) {
	for (size_t i = 0; i < request->input_count; i++) {
		if (gp_can_cut(request->inputs[i].counter)) {
			return true;
		}
	}
	return false;
}

static void put_first(struct gp_stream *stream, struct gp_sampler *sampler) {
	JOIN_STEP(stream, sampler, begin);
	JOIN_STEP(stream, sampler, end);
	JOIN_STEP(stream, sampler, presenting);
	JOIN_STEP(stream, sampler, swapped);
	JOIN_STEP(stream, sampler, collect);
	JOIN_STEP(stream, sampler, game_call);
	JOIN_STEP(stream, sampler, close);
}

/* They open in the order of the sources, and take each step in that order. */
static void open_from(struct gp_stream *stream, const struct gp_plan *plan,
	size_t index, bool same_gpu) {
	if (index == plan->catalogue->probe_count) {
		return;
	}
	const struct gp_probe *probe = &plan->catalogue->probes[index];
	const struct gp_request *request = &plan->requests[index];
	struct gp_sampler *sampler =
		request->input_count > 0 && (same_gpu || probe->impl->any_gpu)
		? probe->impl->open(probe->source, request, stream->queue)
		: NULL;
	open_from(stream, plan, index + 1, same_gpu);
	if (!sampler) {
		return;
	}
	sampler->impl = probe->impl;
	put_first(stream, sampler);
	if (has_cut_input(request)) {
		JOIN_STEP(stream, sampler, cut);
	}
}

void gp_stream_open(
	struct gp_stream *stream, const struct gp_plan *plan, bool same_gpu) {
	stream->opened = true;
	stream->breaking.due_ns = GP_FOREVER;
	open_from(stream, plan, 0, same_gpu);
}

void gp_stream_allow_passes(
	struct gp_stream *stream, struct gp_writer *writer, uint32_t period) {
	unsigned costs = 0;
	for (const struct gp_sampler *sampler = stream->takers.cut; sampler;
		sampler = sampler->next.cut) {
		costs |= 1U << sampler->impl->cut_cost;
	}
	if (period != GP_PASSES_UNASKED || (costs & 1U << GP_CUT_TIMES)) {
		stream->breaking = (struct gp_breaking){
			.writer = writer,
			.period = period,
			.offered_costs = costs,
			.rests_per_pass =
				stream->queue->impl->describe(stream->queue)
					.driver.software
				? SOFTWARE_RESTS_PER_PASS
				: RESTS_PER_PASS,
		};
	}
}

static unsigned choose_costs(struct gp_breaking *breaking) {
	const unsigned times = 1U << GP_CUT_TIMES, drains = 1U << GP_CUT_DRAINS;
	if (breaking->period == GP_PASSES_UNASKED) {
		return times;
	}
	/* A drained GPU spoils the times, so the two take turns. */
	if ((breaking->offered_costs & times) &&
		(breaking->offered_costs & drains)) {
		breaking->drained_last = !breaking->drained_last;
		return breaking->drained_last ? ~times : ~drains;
	}
	return ~0U;
}

static bool has_rested(struct gp_stream *stream) {
	struct gp_breaking *breaking = &stream->breaking;
	breaking->rests_left--;
	return breaking->rests_left < 0 ||
		stream->swapped_ns >= breaking->rested_ns;
}

/* One frame that loads a level, with its many passes, earns no long rest. */
static void start_rest(struct gp_stream *stream) {
	struct gp_breaking *breaking = &stream->breaking;
	uint32_t count = breaking->count < breaking->last_count
		? breaking->count
		: breaking->last_count;
	breaking->last_count = breaking->count;
	breaking->rests_left = (int32_t)(count * breaking->rests_per_pass);
	breaking->rested_ns =
		stream->swapped_ns + breaking->rests_left * REST_NS;
	breaking->due_ns = stream->swapped_ns + LEAST_REST_NS;
}

static void choose_frame(struct gp_stream *stream, uint64_t number) {
	struct gp_breaking *breaking = &stream->breaking;
	stream->breaks_frame = breaking->period == GP_PASSES_UNASKED
		? has_rested(stream)
		: number % breaking->period == 0;
	if (stream->breaks_frame) {
		breaking->costs =
			choose_costs(breaking) & breaking->offered_costs;
	}
}

bool gp_stream_breaks_soon(
	const struct gp_stream *stream, uint64_t number, int64_t began_ns) {
	const struct gp_breaking *breaking = &stream->breaking;
	if (!breaking->writer) {
		return false;
	}
	if (breaking->period != GP_PASSES_UNASKED) {
		return (number + FRAMES_AHEAD) % breaking->period <=
			FRAMES_AHEAD;
	}
	int64_t frame_ns = stream->swapped_ns - began_ns;
	int64_t soon_ns = stream->swapped_ns + FRAMES_AHEAD * frame_ns;
	return stream->measuring && soon_ns >= breaking->due_ns &&
		(breaking->rests_left <= FRAMES_AHEAD ||
			soon_ns >= breaking->rested_ns);
}

static struct gp_frame *add_row(struct gp_breaking *breaking) {
	size_t limit = breaking->period == GP_PASSES_UNASKED
		? GP_MAX_UNASKED_PASSES
		: GP_MAX_PASSES;
	struct gp_frame *row = breaking->count < limit
		? gp_writer_claim_pass(breaking->writer)
		: NULL;
	if (row) {
		*(breaking->last ? &breaking->last->next_pass
				 : &breaking->first) = row;
		breaking->last = row;
		breaking->count++;
	}
	return row;
}

struct gp_pass *gp_stream_cut(
	struct gp_stream *stream, const struct gp_pass *next) {
	struct gp_breaking *breaking = &stream->breaking;
	struct gp_frame *row = stream->breaks_frame ? add_row(breaking) : NULL;
	if (!row && stream->pass) {
		*stream->pass = (struct gp_pass){.shape.kind = GP_PASS_REST,
			.draw_calls =
				stream->pass->draw_calls + next->draw_calls};
		return stream->pass;
	}
	if (!row) {
		stream->breaks_frame = false;
		return NULL;
	}
	stream->pass = gp_pass_of(row);
	*stream->pass = *next;
	row->pass = stream->pass;
	for (struct gp_sampler *sampler = stream->takers.cut; sampler;
		sampler = sampler->next.cut) {
		if (breaking->costs & 1U << sampler->impl->cut_cost) {
			sampler->impl->cut(sampler, row);
		}
	}
	return stream->pass;
}

void gp_stream_size_window(
	struct gp_stream *stream, uint32_t width, uint32_t height) {
	for (struct gp_frame *row = stream->breaking.first; row;
		row = row->next_pass) {
		struct gp_pass_shape *shape = &gp_pass_of(row)->shape;
		if (shape->kind == GP_PASS_WINDOW) {
			shape->width = width;
			shape->height = height;
		}
	}
}

static void end_passes(struct gp_stream *stream, struct gp_frame *frame) {
	struct gp_breaking *breaking = &stream->breaking;
	if (frame) {
		frame->slowed = breaking->first &&
			(breaking->costs &
				(1U << GP_CUT_DRAINS | 1U << GP_CUT_WAITS));
	}
	if (frame && !stream->overran) {
		frame->next_pass = breaking->first;
	} else if (breaking->first) {
		gp_writer_submit(breaking->writer, breaking->first);
	}
	if (breaking->period == GP_PASSES_UNASKED) {
		start_rest(stream);
	}
	breaking->first = breaking->last = NULL;
	breaking->count = 0;
	stream->pass = NULL;
	stream->breaks_frame = false;
}

void gp_stream_close(struct gp_stream *stream) {
	TAKE_STEP(stream, close);
	end_passes(stream, NULL);
	stream->takers = (struct gp_step_takers){0};
}

void gp_stream_begin(struct gp_stream *stream, uint64_t number) {
	if (stream->swapped_ns >= stream->breaking.due_ns) {
		choose_frame(stream, number);
	}
	TAKE_STEP(stream, begin, stream->swapped_ns);
	stream->measuring = true;
}

void gp_stream_end(struct gp_stream *stream, struct gp_frame *frame) {
	if (stream->overran) {
		TAKE_STEP(stream, end, NULL);
	}
	if (stream->breaks_frame) {
		end_passes(stream, frame);
	}
	TAKE_STEP(stream, end, frame);
	stream->overran = false;
	stream->measuring = false;
	stream->holds_frames |= frame != NULL;
}

void gp_stream_presenting(struct gp_stream *stream, struct gp_frame *frame) {
	TAKE_STEP(stream, presenting, frame);
}

void gp_stream_swapped(struct gp_stream *stream, struct gp_frame *frame) {
	TAKE_STEP(stream, swapped, frame);
}

void gp_stream_collect(struct gp_stream *stream) {
	if (!stream->holds_frames) {
		return;
	}
	stream->queue->collection++;
	bool holds_frames = false;
	for (struct gp_sampler *sampler = stream->takers.collect; sampler;
		sampler = sampler->next.collect) {
		holds_frames |= sampler->impl->collect(sampler);
	}
	stream->holds_frames = holds_frames;
}

void gp_stream_tell(struct gp_stream *stream, struct gp_game_call *call) {
	TAKE_STEP(stream, game_call, call);
}

void gp_stream_drain(struct gp_stream *stream, int64_t deadline_ns) {
	gp_stream_collect(stream);
	while (stream->holds_frames && gp_now_ns() < deadline_ns) {
		gp_sleep_ns(GP_NS_PER_MS);
		gp_stream_collect(stream);
	}
	stream->holds_frames = false;
}
