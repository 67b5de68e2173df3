#ifndef GP_COUNTERS_QUERY_RING_H
#define GP_COUNTERS_QUERY_RING_H

#include "counters/source.h"

#define GP_QUERY_RING_DEPTH 16
#define GP_QUERY_RING_WIDTH 11

/* One frame's GL queries. */
struct gp_query_set {
	GLuint names[GP_QUERY_RING_WIDTH];
	GLuint64 results[GP_QUERY_RING_WIDTH];
	/* A bit for each query that covers its whole frame and is wanted. */
	unsigned sound;
	unsigned unread;
	bool named; /* none of `names` is missing */
	struct gp_frame *frame; /* held; NULL if the results are not wanted */
};

/* Queries in flight, read in order and only once the GPU has answered. */
struct gp_query_ring {
	PFNGLGENQUERIESPROC gen_names;
	PFNGLDELETEQUERIESPROC delete_names;
	PFNGLGETQUERYOBJECTUIVPROC get_uint;
	PFNGLGETQUERYOBJECTUI64VPROC get_uint64;
	PFNGLGETINTEGERVPROC get_integer;
	PFNGLBINDBUFFERPROC bind_buffer; /* NULL without query buffers */

	const struct gp_game_state *game;
	size_t width;
	/* Counts of sets: taken <= finished <= submitted. */
	size_t taken, finished, submitted;
	struct gp_query_set *open; /* the present frame's, if any */
	struct gp_query_set sets[GP_QUERY_RING_DEPTH];
};

/* A query function under the name that desktop GL or GLES gives it. */
#define GP_QUERY_FUNCTION(gl, name) \
	((__typeof__(epoxy_##name))gp_gl_lookup( \
		gl, (gl)->es ? #name "EXT" : #name))

/* The ring starts as all zero. False if the driver lacks a function. */
bool gp_query_ring_init(struct gp_query_ring *ring, const struct gp_gl *gl,
	const struct gp_game_state *game, size_t width);

/* Releases the frames that it holds. */
void gp_query_ring_finish(struct gp_query_ring *ring);

/* Starts a frame's set. NULL if the GPU is a whole ring behind, or the game's
 * display lists hold queries. */
struct gp_query_set *gp_query_ring_open(struct gp_query_ring *ring);

/* Queues the open set, whose queries have all ended. */
void gp_query_ring_submit(struct gp_query_ring *ring, struct gp_frame *frame);

/* Reads the results that have come. */
void gp_query_ring_poll(struct gp_query_ring *ring);

/* The oldest set that is read, or NULL. The caller releases its frame. */
const struct gp_query_set *gp_query_ring_take(struct gp_query_ring *ring);

bool gp_query_ring_is_waiting(const struct gp_query_ring *ring);

/* Marks every query in flight, and the open ones, as not to be believed. */
void gp_query_ring_spoil(struct gp_query_ring *ring);

/* Gives up `name`, which is not active, if the game picked one of ours. */
void gp_query_ring_cede(struct gp_query_ring *ring, GLuint name);
void gp_query_ring_cede_all(struct gp_query_ring *ring);

#endif
