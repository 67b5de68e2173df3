#ifndef GP_COUNTERS_GL_GAME_H
#define GP_COUNTERS_GL_GAME_H

#include <stddef.h>

#include "counters/gl/gl.h"

/* What the game does with the GL objects that samplers use too. */

/* Followed for each context from the moment that it is first made current. */
struct gp_game_state {
	bool display_list_open;
	unsigned open_queries; /* of those that count what is drawn */
	unsigned open_feedbacks;
	bool conditional_render;
	bool sets_subroutines; /* a choice that glUseProgram forgets */
	/* Calling a list may use any query, unseen, so samplers use none. */
	bool queries_listed;
	size_t active_monitor_count;
	GLuint active_monitors[16];
};

enum gp_game_call_kind {
	/* Told before the driver sees the call. */
	GP_GAME_CLAIMS_QUERY, /* begins `names` on `target`, or ends it */
	GP_GAME_NAMES_QUERIES, /* any other call on the queries in `names` */
	GP_GAME_RUNS_NEW_LIST, /* opens one with GL_COMPILE_AND_EXECUTE */
	GP_GAME_BEGINS_MONITOR, /* the one in `names` */
	GP_GAME_SUBMITS, /* or waits, so the GPU may go idle after it */
	/* Its first work since a swap, a submit or a timer query. */
	GP_GAME_WORKS,

	/* Told after the driver has answered. */
	GP_GAME_READ_CURRENT_QUERY, /* of `target`; `answer` may be changed */
	GP_GAME_READ_DISJOINT, /* `answer` is 0 or 1 and may be changed */
	GP_GAME_READ_ERROR, /* `answer` may be changed */
	GP_GAME_ENDED_DISPLAY_LIST,
};

struct gp_game_call {
	enum gp_game_call_kind kind;
	GLenum target;
	const GLuint *names;
	size_t name_count;
	GLint answer;
};

#endif
