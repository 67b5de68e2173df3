#include <stdlib.h>

#include "counters/gl/game.h"
#include "counters/gl/query_ring.h"
#include "counters/util/array.h"

/* A lost context calls every result available, and then writes none. */
#define NO_RESULT UINT64_MAX

/* After so many, a lost context may be why no result comes. */
#define SUSPECT_POLLS 8

static struct gp_query_set *set_at(struct gp_query_ring *ring, size_t count) {
	return &ring->sets[count & (ring->depth - 1)];
}

bool gp_query_ring_is_safe(const struct gp_gl *gl) {
	return gl->driver.polls_freely || gp_gl_has_version(gl, 32, 30) ||
		gp_gl_has_extension(gl, "GL_ARB_sync");
}

bool gp_query_ring_init(
	struct gp_query_ring *ring, struct gp_queue *queue, size_t depth) {
	struct gp_gl *gl = GP_CONTAINER_OF(queue, struct gp_gl, queue);
	ring->gl = gl;
	ring->game = gl->game;
	ring->contested = ~0U;
	ring->gen_names = GP_QUERY_FUNCTION(gl, glGenQueries);
	ring->delete_names = GP_QUERY_FUNCTION(gl, glDeleteQueries);
	ring->begin_query = GP_QUERY_FUNCTION(gl, glBeginQuery);
	ring->end_query = GP_QUERY_FUNCTION(gl, glEndQuery);
	ring->query_counter = GP_QUERY_FUNCTION(gl, glQueryCounter);
	ring->get_query = GP_QUERY_FUNCTION(gl, glGetQueryiv);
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
	if (!gl->driver.polls_freely) {
		ring->place_fence = GP_GL_FUNCTION(gl, glFenceSync);
		ring->check_fence = GP_GL_FUNCTION(gl, glClientWaitSync);
		ring->delete_fence = GP_GL_FUNCTION(gl, glDeleteSync);
	}
	ring->depth = depth;
	ring->sets = malloc(depth * sizeof(*ring->sets));
	ring->spares = malloc(depth * sizeof(*ring->spares));
	return ring->sets && ring->spares && ring->gen_names &&
		ring->delete_names && ring->get_uint &&
		gp_query_ring_is_safe(gl);
}

void gp_query_ring_finish(struct gp_query_ring *ring) {
	for (size_t at = ring->taken; at != ring->framed; at++) {
		if (set_at(ring, at)->ends_frame) {
			gp_frame_release(set_at(ring, at)->frame);
		}
	}
	free(ring->spares);
	free(ring->sets);
}

struct gp_query_set *gp_query_ring_open(struct gp_query_ring *ring) {
	if (ring->closed - ring->taken == ring->depth ||
		ring->game->queries_listed) {
		return NULL;
	}
	ring->open = set_at(ring, ring->closed);
	if (ring->closed < ring->depth) {
		*ring->open = (struct gp_query_set){0};
	}
	if (ring->spare_count > 0) {
		ring->open->names = ring->spares[--ring->spare_count];
	} else {
		ring->open->names = (struct gp_query_names){0};
	}
	ring->open->started = 0;
	ring->open->sound = 0;
	ring->open->pass = ring->pass;
	ring->open->ends_frame = false;
	return ring->open;
}

/* Of these columns, the ones whose target has a query of the game's. */
__attribute__((noinline)) static unsigned columns_in_use(
	struct gp_query_ring *ring, unsigned columns) {
	for (unsigned left = ring->contested & columns; left;
		left &= left - 1) {
		int column = __builtin_ctz(left);
		GLenum target = ring->targets[column];
		GLint current = 0;
		if (target != GL_TIMESTAMP) {
			ring->get_query(target, GL_CURRENT_QUERY, &current);
		}
		if (current == 0) {
			ring->contested &= ~(1U << column);
		}
	}
	return ring->contested & columns;
}

void gp_query_ring_start(struct gp_query_ring *ring, unsigned columns) {
	struct gp_query_set *set = ring->open;
	set->started |= columns;
	if (ring->contested & columns) {
		columns &= ~columns_in_use(ring, columns);
	}
	set->sound |= columns;
	for (; columns; columns &= columns - 1) {
		unsigned column = (unsigned)__builtin_ctz(columns);
		GLuint *name = &set->names.of[column];
		if (*name == 0) {
			ring->gen_names(1, name);
		}
		if (ring->targets[column] == GL_TIMESTAMP) {
			ring->query_counter(*name, GL_TIMESTAMP);
		} else {
			ring->running |= 1U << column;
			ring->begin_query(ring->targets[column], *name);
		}
	}
}

static void end_queries(struct gp_query_ring *ring, unsigned columns) {
	for (unsigned left = ring->running & columns; left; left &= left - 1) {
		ring->end_query(ring->targets[__builtin_ctz(left)]);
	}
	ring->running &= ~columns;
}

void gp_query_ring_close(struct gp_query_ring *ring) {
	if (ring->open) {
		end_queries(ring, ~0U);
		ring->open = NULL;
		ring->closed++;
	}
}

static void keep_names(
	struct gp_query_ring *ring, const struct gp_query_set *set) {
	ring->spares[ring->spare_count++] = set->names;
}

void gp_query_ring_end_frame(
	struct gp_query_ring *ring, struct gp_frame *frame) {
	gp_query_ring_close(ring);
	ring->pass = NULL;
	while (!frame && ring->closed != ring->framed) {
		keep_names(ring, set_at(ring, --ring->closed));
	}
	while (ring->framed != ring->closed) {
		struct gp_query_set *set = set_at(ring, ring->framed++);
		set->unread = set->sound;
		set->frame = frame;
		set->ends_frame = ring->framed == ring->closed;
		if (set->ends_frame) {
			gp_frame_hold(frame);
		}
	}
}

/* Asking for an unfinished result would stall the game on the GPU. */
static bool read_if_available(
	const struct gp_query_ring *ring, GLuint name, GLuint64 *result) {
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
	/*
	 * One call in place of two. It came with query buffers, and leaves an
	 * unfinished result as it was.
	 */
	bool can_try = ring->bind_buffer && ring->get_uint64 &&
		ring->vain_polls < SUSPECT_POLLS;
	/* The last query first: while it is not ready, one call tells. */
	for (unsigned left = set->unread & set->sound; left != 0;) {
		unsigned i = 31 ^ (unsigned)__builtin_clz(left);
		GLuint name = set->names.of[i];
		GLuint64 *result = &set->results[i];
		*result = NO_RESULT;
		if (can_try) {
			ring->get_uint64(name, GL_QUERY_RESULT_NO_WAIT, result);
		}
		if (*result == NO_RESULT) {
			if (can_try || !read_if_available(ring, name, result)) {
				set->unread = left;
				return false;
			}
			set->sound &= ~((unsigned)(*result == NO_RESULT) << i);
		}
		left ^= 1U << i;
	}
	return true;
}

/* The swap has submitted everything, so a fence adds no work. */
static void pass_fences(struct gp_query_ring *ring) {
	struct gp_query_set *last = set_at(ring, ring->framed - 1);
	if (ring->readable != ring->framed && !last->fence) {
		last->fence =
			ring->place_fence(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	}
	for (size_t at = ring->readable; at != ring->framed; at++) {
		struct gp_query_set *set = set_at(ring, at);
		if (!set->fence) {
			continue;
		}
		if (ring->check_fence(set->fence, GL_SYNC_FLUSH_COMMANDS_BIT,
			    0) == GL_TIMEOUT_EXPIRED) {
			return;
		}
		ring->delete_fence(set->fence);
		set->fence = NULL;
		ring->readable = at + 1;
	}
}

/* To ask is dear, so a context's rings share the usual answer. */
static GLint bound_query_buffer(const struct gp_query_ring *ring) {
	struct gp_gl *gl = ring->gl;
	GLint buffer = 0;
	if (ring->bind_buffer &&
		gl->unbuffered_collection != gl->queue.collection) {
		ring->get_integer(GL_QUERY_BUFFER_BINDING, &buffer);
	}
	if (buffer == 0) {
		gl->unbuffered_collection = gl->queue.collection;
	}
	return buffer;
}

static void read_sets(struct gp_query_ring *ring) {
	/* With a query buffer bound, a read would write into the game's. */
	GLint buffer = bound_query_buffer(ring);
	if (buffer != 0) {
		ring->bind_buffer(GL_QUERY_BUFFER, 0);
	}
	for (; ring->finished != ring->readable; ring->finished++) {
		struct gp_query_set *set = set_at(ring, ring->finished);
		if (!read_set(ring, set)) {
			break;
		}
		if (set->sound != 0) {
			ring->vain_polls = 0;
		}
	}
	ring->vain_polls++;
	if (buffer != 0) {
		ring->bind_buffer(GL_QUERY_BUFFER, (GLuint)buffer);
	}
}

void gp_query_ring_poll(struct gp_query_ring *ring) {
	if (ring->place_fence) {
		pass_fences(ring);
	} else if (!ring->lags) {
		ring->readable = ring->framed;
	}
	if (ring->finished != ring->readable) {
		read_sets(ring);
	}
	/* To poll a query before it is submitted would submit it. */
	if (!ring->place_fence) {
		ring->readable = ring->framed;
	}
}

const struct gp_query_set *gp_query_ring_take(struct gp_query_ring *ring) {
	if (ring->taken == ring->finished) {
		return NULL;
	}
	struct gp_query_set *set = set_at(ring, ring->taken++);
	keep_names(ring, set);
	return set;
}

bool gp_query_ring_is_waiting(const struct gp_query_ring *ring) {
	return ring->taken != ring->framed;
}

void gp_query_ring_spoil(struct gp_query_ring *ring) {
	size_t end = ring->closed + (ring->open != NULL);
	for (size_t at = ring->taken; at != end; at++) {
		set_at(ring, at)->sound = 0;
	}
}

void gp_query_ring_step_aside(struct gp_query_ring *ring, unsigned columns) {
	if (ring->open) {
		ring->open->sound &= ~(ring->running & columns);
	}
	/* Our End would be compiled into an open list, so it must wait. */
	if (!ring->game->display_list_open) {
		end_queries(ring, columns);
	}
}

static bool is_meant(GLuint ours, GLuint name) {
	return ours != 0 && (name == 0 || ours == name);
}

/* Deletes our query called `name`, or all of them if that is 0. */
static void give_up(struct gp_query_ring *ring, size_t column, GLuint name) {
	for (size_t i = 0; i < ring->spare_count; i++) {
		GLuint *ours = &ring->spares[i].of[column];
		if (is_meant(*ours, name)) {
			ring->delete_names(1, ours);
			*ours = 0;
		}
	}
	size_t end = ring->closed + (ring->open != NULL);
	for (size_t at = ring->taken; at != end; at++) {
		struct gp_query_set *set = set_at(ring, at);
		GLuint *ours = &set->names.of[column];
		if (!is_meant(*ours, name)) {
			continue;
		}
		if (set == ring->open) {
			gp_query_ring_step_aside(ring, 1U << column);
		}
		if (set != ring->open || !(ring->running & 1U << column)) {
			ring->delete_names(1, ours);
			*ours = 0;
		}
		set->sound &= ~(1U << column);
	}
}

static void give_up_name(struct gp_query_ring *ring, GLuint name) {
	for (size_t i = 0; i < ring->width; i++) {
		give_up(ring, i, name);
	}
}

static unsigned columns_of(const struct gp_query_ring *ring, GLenum target) {
	unsigned columns = 0;
	for (size_t i = 0; i < ring->width; i++) {
		columns |= (unsigned)(ring->targets[i] == target) << i;
	}
	return columns;
}

void gp_query_ring_game_call(
	struct gp_query_ring *ring, struct gp_game_call *call) {
	switch (call->kind) {
	case GP_GAME_CLAIMS_QUERY:
		ring->contested |= columns_of(ring, call->target);
		gp_query_ring_step_aside(ring, columns_of(ring, call->target));
		/* fall through */
	case GP_GAME_NAMES_QUERIES:
		for (size_t i = 0; i < call->name_count; i++) {
			if (call->names[i] != 0) {
				give_up_name(ring, call->names[i]);
			}
		}
		break;
	case GP_GAME_READ_CURRENT_QUERY:
		if (ring->running & columns_of(ring, call->target)) {
			call->answer = 0;
		}
		break;
	case GP_GAME_RUNS_NEW_LIST:
		/* It may begin a query at a time when we cannot end ours. */
		gp_query_ring_step_aside(ring, ~0U);
		break;
	case GP_GAME_ENDED_DISPLAY_LIST:
		if (ring->game->queries_listed) {
			give_up_name(ring, 0);
		}
		if (ring->open) {
			end_queries(ring, ~ring->open->sound);
		}
		break;
	default:
		break;
	}
}
