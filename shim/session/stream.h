#ifndef GP_SHIM_SESSION_STREAM_H
#define GP_SHIM_SESSION_STREAM_H

#include "counters/plan.h"
#include "counters/util/clock.h"
#include "shim/record/settings.h"
#include "shim/record/writer.h"

/* How a stream breaks frames into passes. */
struct gp_breaking {
	struct gp_writer *writer;
	uint32_t period; /* as in the settings */
	int64_t due_ns; /* no frame that begins before this is broken */
	/* A bit for each gp_cut_cost: of its samplers, and of this frame's. */
	unsigned offered_costs, costs;
	bool drained_last;
	struct gp_frame *first, *last; /* this frame's passes */
	uint32_t count, last_count;

	/* Unasked, it also waits for so many frames, or until this time. */
	double rests_per_pass;
	int32_t rests_left;
	int64_t rested_ns;
};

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
	struct gp_step_takers takers; /* the first of each */

	bool breaks_frame; /* the front end is to cut this one into passes */
	struct gp_pass *pass; /* the open one, which it may amend, or NULL */
	struct gp_breaking breaking;
};

/* Off the plan's GPU, it opens only the samplers that hold on any. */
void gp_stream_open(
	struct gp_stream *stream, const struct gp_plan *plan, bool same_gpu);
/* After it is opened. `period` is as in the settings, and not 0. */
void gp_stream_allow_passes(
	struct gp_stream *stream, struct gp_writer *writer, uint32_t period);
void gp_stream_close(struct gp_stream *stream);

/* `number` is the one that the frame is expected to get. */
void gp_stream_begin(struct gp_stream *stream, uint64_t number);
void gp_stream_end(struct gp_stream *stream, struct gp_frame *frame);
void gp_stream_presenting(struct gp_stream *stream, struct gp_frame *frame);
void gp_stream_swapped(struct gp_stream *stream, struct gp_frame *frame);
void gp_stream_collect(struct gp_stream *stream);
void gp_stream_tell(struct gp_stream *stream, struct gp_game_call *call);

/*
 * While `breaks_frame`: ends the open pass, and begins one like `next`. Returns
 * `pass`, which lasts until the frame's end. Once a frame has too many, its
 * last one stands for all the rest.
 */
struct gp_pass *gp_stream_cut(
	struct gp_stream *stream, const struct gp_pass *next);

/*
 * For an API whose frames are recorded ahead: whether the open frame, `number`,
 * or one of the next few will be broken. The last one began at `began_ns`.
 */
bool gp_stream_breaks_soon(
	const struct gp_stream *stream, uint64_t number, int64_t began_ns);

/* Gives this frame's passes on the window their size. */
void gp_stream_size_window(
	struct gp_stream *stream, uint32_t width, uint32_t height);

/* How long the game may be kept waiting for its last results. */
#define GP_DRAIN_NS GP_NS_PER_S

/* Collects until no frame is held. What is later than that is given up. */
void gp_stream_drain(struct gp_stream *stream, int64_t deadline_ns);

#endif
