#include <stdlib.h>

#include "counters/util/clock.h"
#include "shim/session/stream.h"

/* Takes each sampler that has the step through it. */
#define TAKE_STEP(stream, step, ...) \
	for (size_t i = 0; i < (stream)->sampler_count; i++) { \
		struct gp_sampler *sampler = (stream)->samplers[i]; \
		if (sampler->impl->step) { \
			sampler->impl->step(sampler, ##__VA_ARGS__); \
		} \
	}

void gp_stream_open(
	struct gp_stream *stream, const struct gp_plan *plan, bool same_gpu) {
	const struct gp_catalogue *catalogue = plan->catalogue;
	stream->opened = true;
	stream->samplers =
		calloc(catalogue->probe_count, sizeof(*stream->samplers));
	for (size_t i = 0; stream->samplers && i < catalogue->probe_count;
		i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		if (plan->requests[i].input_count == 0 ||
			!(same_gpu || probe->impl->any_gpu)) {
			continue;
		}
		struct gp_sampler *sampler = probe->impl->open(
			probe->source, &plan->requests[i], stream->queue);
		if (sampler) {
			sampler->impl = probe->impl;
			stream->samplers[stream->sampler_count++] = sampler;
		}
	}
}

void gp_stream_close(struct gp_stream *stream) {
	TAKE_STEP(stream, close);
	free(stream->samplers);
}

void gp_stream_begin(struct gp_stream *stream) {
	TAKE_STEP(stream, begin);
	stream->measuring = true;
}

void gp_stream_end(struct gp_stream *stream, struct gp_frame *frame) {
	if (stream->overran) {
		TAKE_STEP(stream, end, NULL);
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
	bool holds_frames = false;
	for (size_t i = 0; stream->holds_frames && i < stream->sampler_count;
		i++) {
		struct gp_sampler *sampler = stream->samplers[i];
		if (sampler->impl->collect) {
			holds_frames |= sampler->impl->collect(sampler);
		}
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
