#ifndef GP_SHIM_RECORD_WRITER_H
#define GP_SHIM_RECORD_WRITER_H

#include "counters/plan.h"
#include "shim/record/sink.h"

/*
 * The thread that waits for each frame's late results, computes its formulas,
 * and hands it to the sinks. Render threads never wait for it: when it is
 * stuck, they run out of rows, and count those that they drop.
 */
struct gp_writer;

struct gp_writer *gp_writer_create(
	const struct gp_plan *plan, int64_t process_started_ns);
void gp_writer_add_sink(struct gp_writer *writer, struct gp_sink *sink);
/* Before it starts. False if there is no memory for passes. */
bool gp_writer_allow_passes(struct gp_writer *writer);
bool gp_writer_start(struct gp_writer *writer);

bool gp_writer_wants_frames(const struct gp_writer *writer);

/* NULL if no frames are wanted, or no row is free. */
struct gp_frame *gp_writer_claim_frame(struct gp_writer *writer);

/* A row for a pass, to be linked to its frame's. NULL if none is free. */
struct gp_frame *gp_writer_claim_pass(struct gp_writer *writer);
struct gp_pass *gp_pass_of(struct gp_frame *row);

/*
 * For every claimed frame, with its passes, and for the first of any passes
 * that have no frame. A row that has no number is not written.
 */
void gp_writer_submit(struct gp_writer *writer, struct gp_frame *frame);

/* Has every row written as it stands, and waits a bounded time for that. */
void gp_writer_flush(struct gp_writer *writer);

/* Flushes, ends the thread, and tells the user of any rows lost. */
void gp_writer_finish(struct gp_writer *writer);

/* In a forked child. */
void gp_writer_abandon(struct gp_writer *writer);

#endif
