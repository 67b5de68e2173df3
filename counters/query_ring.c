#include "counters/query_ring.h"

/* A lost context calls every result available, and then writes none. */
#define NO_RESULT UINT64_MAX

static struct gp_query_set *set_at(struct gp_query_ring *ring, size_t count) {
	return &ring->sets[count % GP_QUERY_RING_DEPTH];
}

bool gp_query_ring_init(struct gp_query_ring *ring, const struct gp_gl *gl,
	const struct gp_game_state *game, size_t width) {
	ring->game = game;
	ring->width = width;
	ring->gen_names = GP_QUERY_FUNCTION(gl, glGenQueries);
	ring->delete_names = GP_QUERY_FUNCTION(gl, glDeleteQueries);
	ring->get_uint = GP_QUERY_FUNCTION(gl, glGetQueryObjectuiv);
	if (gl->es || gl->version >= 33 ||
		gp_gl_has_extension(gl, "GL_ARB_timer_query")) {
		ring->get_uint64 = GP_QUERY_FUNCTION(gl, glGetQueryObjectui64v);
	}
	ring->get_integer = GP_GL_FUNCTION(gl, glGetIntegerv);
	if (gp_gl_has_version(gl, 44, 0) ||
		gp_gl_has_extension(gl, "GL_ARB_query_buffer_object") ||
		gp_gl_has_extension(gl, "GL_AMD_query_buffer_object")) {
		ring->bind_buffer = GP_GL_FUNCTION(gl, glBindBuffer);
	}
	return ring->gen_names && ring->delete_names && ring->get_uint;
}

void gp_query_ring_finish(struct gp_query_ring *ring) {
	ring->finished = ring->submitted;
	for (const struct gp_query_set *set;
		(set = gp_query_ring_take(ring));) {
		gp_frame_release(set->frame);
	}
}

struct gp_query_set *gp_query_ring_open(struct gp_query_ring *ring) {
	if (ring->submitted - ring->taken == GP_QUERY_RING_DEPTH ||
		ring->game->queries_listed) {
		return NULL;
	}
	struct gp_query_set *set = set_at(ring, ring->submitted);
	for (size_t i = 0; !set->named && i < ring->width; i++) {
		if (set->names[i] == 0) {
			ring->gen_names(1, &set->names[i]);
		}
	}
	set->named = true;
	set->sound = 0;
	ring->open = set;
	return set;
}

void gp_query_ring_submit(struct gp_query_ring *ring, struct gp_frame *frame) {
	struct gp_query_set *set = ring->open;
	set->unread = frame ? set->sound : 0;
	set->frame = frame;
	if (frame) {
		gp_frame_hold(frame);
	}
	ring->open = NULL;
	ring->submitted++;
}

/* Asking for an unfinished result would stall the game on the GPU. */
static bool read_query(
	const struct gp_query_ring *ring, GLuint name, GLuint64 *result) {
	/* One call in place of two. It came with query buffers, and leaves an
	 * unfinished result as it was. */
	*result = NO_RESULT;
	if (ring->bind_buffer && ring->get_uint64) {
		ring->get_uint64(name, GL_QUERY_RESULT_NO_WAIT, result);
		if (*result != NO_RESULT) {
			return true;
		}
	}
	GLuint available = GL_FALSE;
	ring->get_uint(name, GL_QUERY_RESULT_AVAILABLE, &available);
	if (!available) {
		return false;
	}
	if (ring->get_uint64) {
		ring->get_uint64(name, GL_QUERY_RESULT, result);
		return true;
	}
	/* A count that does not fit is clamped to the maximum. */
	GLuint narrow = UINT32_MAX;
	ring->get_uint(name, GL_QUERY_RESULT, &narrow);
	if (narrow != UINT32_MAX) {
		*result = narrow;
	}
	return true;
}

static bool read_set(
	const struct gp_query_ring *ring, struct gp_query_set *set) {
	/* The last query first: while it is not ready, one call tells. */
	for (set->unread &= set->sound; set->unread != 0;) {
		int i = 31 - __builtin_clz(set->unread);
		if (!read_query(ring, set->names[i], &set->results[i])) {
			return false;
		}
		set->unread &= ~(1U << i);
		if (set->results[i] == NO_RESULT) {
			set->sound &= ~(1U << i);
		}
	}
	return true;
}

void gp_query_ring_poll(struct gp_query_ring *ring) {
	if (ring->finished == ring->submitted) {
		return;
	}
	/* With a query buffer bound, a read would write into the game's. */
	GLint buffer = 0;
	if (ring->bind_buffer) {
		ring->get_integer(GL_QUERY_BUFFER_BINDING, &buffer);
	}
	if (buffer != 0) {
		ring->bind_buffer(GL_QUERY_BUFFER, 0);
	}
	while (ring->finished != ring->submitted &&
		read_set(ring, set_at(ring, ring->finished))) {
		ring->finished++;
	}
	if (buffer != 0) {
		ring->bind_buffer(GL_QUERY_BUFFER, (GLuint)buffer);
	}
}

const struct gp_query_set *gp_query_ring_take(struct gp_query_ring *ring) {
	while (ring->taken != ring->finished) {
		const struct gp_query_set *set = set_at(ring, ring->taken++);
		if (set->frame) {
			return set;
		}
	}
	return NULL;
}

bool gp_query_ring_is_waiting(const struct gp_query_ring *ring) {
	return ring->taken != ring->submitted;
}

void gp_query_ring_spoil(struct gp_query_ring *ring) {
	for (size_t i = 0; i < GP_QUERY_RING_DEPTH; i++) {
		ring->sets[i].sound = 0;
	}
}

void gp_query_ring_cede(struct gp_query_ring *ring, GLuint name) {
	for (size_t at = 0; name != 0 && at < GP_QUERY_RING_DEPTH; at++) {
		struct gp_query_set *set = &ring->sets[at];
		for (size_t i = 0; i < ring->width; i++) {
			if (set->names[i] == name) {
				ring->delete_names(1, &name);
				set->names[i] = 0;
				set->named = false;
				set->sound &= ~(1U << i);
				return;
			}
		}
	}
}

void gp_query_ring_cede_all(struct gp_query_ring *ring) {
	for (size_t at = 0; at < GP_QUERY_RING_DEPTH; at++) {
		for (size_t i = 0; i < ring->width; i++) {
			gp_query_ring_cede(ring, ring->sets[at].names[i]);
		}
	}
}
