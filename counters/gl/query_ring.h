#ifndef GP_COUNTERS_GL_QUERY_RING_H
#define GP_COUNTERS_GL_QUERY_RING_H

#include "counters/gl/gl.h"
#include "counters/source.h"

#define GP_QUERY_RING_WIDTH 11

/* The depth for when every frame may be broken into passes. */
#define GP_QUERY_RING_DEEP (4 * GP_MAX_PASSES)

/* One for each column, or 0. A query keeps its first target for life. */
struct gp_query_names {
	GLuint of[GP_QUERY_RING_WIDTH];
};

/* The queries over one stretch of a frame. Masks have a bit for each column. */
struct gp_query_set {
	struct gp_query_names names;
	GLuint64 results[GP_QUERY_RING_WIDTH];
	unsigned started;
	unsigned sound; /* it covers the whole stretch */
	unsigned unread;
	struct gp_frame *frame; /* NULL if the results are not wanted */
	struct gp_frame *pass; /* NULL unless the frame is broken up */
	bool ends_frame; /* and holds it */
	GLsync fence; /* behind it, until that has passed */
};

/*
 * Queries in flight, read in order and only once the GPU has answered. They
 * step aside whenever the game wants a target or a name of theirs.
 */
struct gp_query_ring {
	PFNGLGENQUERIESPROC gen_names;
	PFNGLDELETEQUERIESPROC delete_names;
	PFNGLBEGINQUERYPROC begin_query;
	PFNGLENDQUERYPROC end_query;
	PFNGLQUERYCOUNTERPROC query_counter;
	PFNGLGETQUERYIVPROC get_query;
	PFNGLGETQUERYOBJECTUIVPROC get_uint;
	PFNGLGETQUERYOBJECTUI64VPROC get_uint64;
	PFNGLGETINTEGERVPROC get_integer;
	PFNGLBINDBUFFERPROC bind_buffer; /* NULL without query buffers */
	PFNGLFENCESYNCPROC place_fence; /* NULL if polls are free */
	PFNGLCLIENTWAITSYNCPROC check_fence;
	PFNGLDELETESYNCPROC delete_fence;

	struct gp_gl *gl;
	const struct gp_game_state *game;
	GLenum targets[GP_QUERY_RING_WIDTH]; /* of each column */
	size_t width;
	unsigned running; /* our query is active */
	unsigned contested; /* the game's may be */

	struct gp_query_set *sets;
	size_t depth; /* a power of two */
	/* Of sets that are done with, so that the driver holds few queries. */
	struct gp_query_names *spares;
	size_t spare_count;
	/* Counts of sets. Each is at most the next. */
	size_t taken, finished, readable, framed, closed;
	unsigned vain_polls; /* since a result last came */
	struct gp_query_set *open; /* the present stretch's, if any */
	struct gp_frame *pass; /* that new stretches belong to */
	/* A frame's last queries reach the GPU only with the next swap. */
	bool lags;
};

/* A query function under the name that desktop GL or GLES gives it. */
#define GP_QUERY_FUNCTION(gl, name) \
	((__typeof__(epoxy_##name))gp_gl_lookup( \
		gl, (gl)->es ? #name "EXT" : #name))

/* Whether results can be fetched at all without a risk of waiting. */
bool gp_query_ring_is_safe(const struct gp_gl *gl);

/* The ring starts as all zero but for `targets` and `width`. */
bool gp_query_ring_init(
	struct gp_query_ring *ring, struct gp_queue *queue, size_t depth);

/* Releases the frames that it holds. */
void gp_query_ring_finish(struct gp_query_ring *ring);

/*
 * Starts a stretch. NULL if the GPU is a whole ring behind, or the game's
 * display lists hold queries.
 */
struct gp_query_set *gp_query_ring_open(struct gp_query_ring *ring);

/* Begins each column's query, unless the game has its target, or stamps it. */
void gp_query_ring_start(struct gp_query_ring *ring, unsigned columns);

/* Ends the open stretch, if there is one. */
void gp_query_ring_close(struct gp_query_ring *ring);

/* Gives `frame` the stretches since the last call. NULL throws them away. */
void gp_query_ring_end_frame(
	struct gp_query_ring *ring, struct gp_frame *frame);

/* Reads the results that have come. Call it from a sampler's `collect`. */
void gp_query_ring_poll(struct gp_query_ring *ring);

/* The oldest set that is read, or NULL. The caller releases an ended frame. */
const struct gp_query_set *gp_query_ring_take(struct gp_query_ring *ring);

bool gp_query_ring_is_waiting(const struct gp_query_ring *ring);

/* Marks every query in flight, and the open ones, as not to be believed. */
void gp_query_ring_spoil(struct gp_query_ring *ring);

/* Ends these columns' queries early, so that they give no result. */
void gp_query_ring_step_aside(struct gp_query_ring *ring, unsigned columns);

void gp_query_ring_game_call(
	struct gp_query_ring *ring, struct gp_game_call *call);

#endif
