#ifndef GP_SHIM_SESSION_STREAM_H
#define GP_SHIM_SESSION_STREAM_H

#include "counters/plan.h"

/*
 * The samplers of one of the game's queues, taken through the steps of
 * counters/source.h. One thread at a time uses it, with its context current.
 */
struct gp_stream {
	struct gp_queue *queue;
	bool opened;
	bool measuring; /* between the samplers' begin and end */
	bool overran; /* they have run through several frames */
	bool holds_frames;
	int64_t swapped_ns; /* when its last swap returned */
	struct gp_sampler **samplers;
	size_t sampler_count;
};

/* Off the plan's GPU, it opens only the samplers that hold on any. */
void gp_stream_open(
	struct gp_stream *stream, const struct gp_plan *plan, bool same_gpu);
void gp_stream_close(struct gp_stream *stream);

void gp_stream_begin(struct gp_stream *stream);
void gp_stream_end(struct gp_stream *stream, struct gp_frame *frame);
void gp_stream_presenting(struct gp_stream *stream, struct gp_frame *frame);
void gp_stream_swapped(struct gp_stream *stream, struct gp_frame *frame);
void gp_stream_collect(struct gp_stream *stream);
void gp_stream_tell(struct gp_stream *stream, struct gp_game_call *call);

/* Collects until no frame is held. What is later than that is given up. */
void gp_stream_drain(struct gp_stream *stream, int64_t deadline_ns);

#endif
