#include <errno.h>

#include "counters/util/array.h"
#include "shim/gl/ask.h"
#include "shim/gl/watch.h"
#include "shim/hooks/thread.h"
#include "shim/session/session.h"

static GLint tell(struct gp_game_call call) {
	if (gp_this_thread.context) {
		gp_stream_tell(&gp_this_thread.context->stream, &call);
	}
	return call.answer;
}

static void count_open(unsigned *count, bool opens) {
	if (opens) {
		++*count;
	} else if (*count > 0) {
		--*count;
	}
}

/* Before a query command that an open display list would take in. */
static void note_listable(void) {
	struct gp_context *context = gp_this_thread.context;
	if (context && gp_context_is_compiling(context)) {
		context->game.queries_listed = true;
	}
}

void gp_watch_claim(GLenum target, GLuint name) {
	struct gp_context *context = gp_this_thread.context;
	if (context && target == GL_TIME_ELAPSED) {
		gp_context_await_work(context);
	} else if (context) {
		count_open(&context->game.open_queries, name != 0);
	}
	note_listable();
	tell((struct gp_game_call){
		GP_GAME_CLAIMS_QUERY, target, &name, name != 0});
}

void gp_watch_use(GLuint name) {
	note_listable();
	gp_watch_names(1, &name);
}

void gp_watch_names(GLsizei count, const GLuint *names) {
	if (count > 0 && names) {
		tell((struct gp_game_call){
			GP_GAME_NAMES_QUERIES, 0, names, (size_t)count});
	}
}

void gp_watch_query_state(GLenum target, GLenum parameter, GLint *answer) {
	if (parameter == GL_CURRENT_QUERY && answer) {
		*answer = tell((struct gp_game_call){
			GP_GAME_READ_CURRENT_QUERY, target, .answer = *answer});
	}
}

bool gp_watch_disjoint(bool answer) {
	return tell((struct gp_game_call){
		       GP_GAME_READ_DISJOINT, .answer = answer}) != 0 &&
		!answer;
}

GLenum gp_watch_error(GLenum answer) {
	return (GLenum)tell((struct gp_game_call){
		.kind = GP_GAME_READ_ERROR, .answer = (GLint)answer});
}

void gp_watch_feedback(bool open) {
	if (gp_this_thread.context) {
		count_open(&gp_this_thread.context->game.open_feedbacks, open);
	}
}

void gp_watch_conditional_render(bool open) {
	if (gp_this_thread.context) {
		gp_this_thread.context->game.conditional_render = open;
	}
}

void gp_watch_subroutines(void) {
	if (gp_this_thread.context) {
		gp_this_thread.context->game.sets_subroutines = true;
	}
}

void gp_watch_new_list(GLuint list, GLenum mode) {
	struct gp_context *context = gp_this_thread.context;
	if (!context || list == 0 ||
		(mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE)) {
		return;
	}
	if (mode == GL_COMPILE_AND_EXECUTE) {
		tell((struct gp_game_call){GP_GAME_RUNS_NEW_LIST});
	}
	context->game.display_list_open = true;
}

void gp_watch_end_list(void) {
	if (gp_this_thread.context) {
		gp_this_thread.context->game.display_list_open = false;
	}
	tell((struct gp_game_call){GP_GAME_ENDED_DISPLAY_LIST});
}

void gp_watch_flush(void) {
	struct gp_context *context = gp_this_thread.context;
	if (!gp_context_is_compiling(context)) {
		tell((struct gp_game_call){.kind = GP_GAME_SUBMITS});
		gp_context_await_work(context);
	}
}

void gp_watch_target(void) {
	struct gp_context *context = gp_this_thread.context;
	if (context->stream.breaks_frame ||
		context->gl.driver.timing == GP_TIMING_SOFTWARE) {
		context->target_bound = true;
		gp_context_await_work(context);
	}
}

/* A software renderer starts on one target's work when the next has some. */
static void submit_last_target(struct gp_context *context) {
	uint64_t target =
		gp_targets_identify(&context->targets, context->targets.draw);
	if (target != context->target) {
		tell((struct gp_game_call){.kind = GP_GAME_SUBMITS});
	}
	context->target = target;
}

void gp_watch_work(struct gp_work work) {
	struct gp_context *context = gp_this_thread.context;
	bool breaks_frame = context->stream.breaks_frame;
	if (!context->awaits_work && !breaks_frame) {
		return;
	}
	if (gp_context_is_compiling(context)) {
		gp_context_await_work(context);
		return;
	}
	if (breaks_frame) {
		context->awaits_work |= gp_passes_work(&context->passes, work);
		context->target = context->passes.target;
	} else if (context->target_bound) {
		submit_last_target(context);
	}
	context->target_bound = false;
	if (context->awaits_work) {
		context->awaits_work = false;
		tell((struct gp_game_call){.kind = GP_GAME_WORKS});
	}
	/* The next draw may begin another pass, with no bind before it. */
	if (breaks_frame && work.kind != GP_WORK_DRAW) {
		gp_this_thread.plain_draws = NULL;
	}
}

static bool may_have_passes(const struct gp_context *context) {
	const struct gp_session *session = gp_session_get();
	uint32_t period =
		session ? session->settings.passes : gp_settings_passes();
	return gp_passes_are_on(period, &context->gl.driver);
}

/*
 * Asking for a texture's binding empties a threaded driver's queue. Mesa has
 * just done that itself, in glTexImage or in making the new texture's name.
 */
void gp_watch_allocation(struct gp_allocation allocation) {
	struct gp_context *context =
		allocation.level == 0 ? gp_context_to_ask() : NULL;
	if (!context || !may_have_passes(context)) {
		return;
	}
	int game_errno = errno;
	if (allocation.name == 0) {
		allocation.name = allocation.binding == GL_RENDERBUFFER
			? context->targets.renderbuffer
			: gp_bound_name(context, allocation.binding);
	}
	gp_targets_allocated(&context->targets, allocation);
	errno = game_errno;
}

void gp_watch_push_group(GLsizei length, const char *text) {
	struct gp_context *context = gp_this_thread.context;
	if (context && context->stream.breaks_frame) {
		gp_passes_push_group(&context->passes, length, text);
	}
}

void gp_watch_pop_group(void) {
	struct gp_context *context = gp_this_thread.context;
	if (!context || !context->stream.breaks_frame) {
		return;
	}
	bool may_rename = gp_passes_pop_group(&context->passes);
	if (may_rename) {
		gp_this_thread.plain_draws = NULL;
	}
}

void gp_watch_monitor_begin(GLuint monitor) {
	if (!gp_this_thread.context) {
		return;
	}
	struct gp_game_state *game = &gp_this_thread.context->game;
	gp_watch_monitors_end(1, &monitor);
	if (game->active_monitor_count < GP_LENGTH(game->active_monitors)) {
		game->active_monitors[game->active_monitor_count++] = monitor;
	}
	tell((struct gp_game_call){GP_GAME_BEGINS_MONITOR, 0, &monitor, 1});
}

void gp_watch_monitors_end(GLsizei count, const GLuint *monitors) {
	if (!gp_this_thread.context || !monitors) {
		return;
	}
	struct gp_game_state *game = &gp_this_thread.context->game;
	for (GLsizei i = 0; i < count; i++) {
		for (size_t at = 0; at < game->active_monitor_count; at++) {
			if (game->active_monitors[at] == monitors[i]) {
				game->active_monitors[at] =
					game->active_monitors[--game
							->active_monitor_count];
			}
		}
	}
}
