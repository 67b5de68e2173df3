#ifndef GP_SHIM_GL_WATCH_H
#define GP_SHIM_GL_WATCH_H

#include "shim/gl/passes.h"

/* Tells the context's samplers of the game's calls (counters/gl/game.h). */

/* The game begins the query `name` on `target`, or ends one if it is 0. */
void gp_watch_claim(GLenum target, GLuint name);

/* It writes a timestamp to the query, or makes rendering depend on it. */
void gp_watch_use(GLuint name);
void gp_watch_names(GLsizei count, const GLuint *names);

/* After glGetQueryiv, whose answer it may change. */
void gp_watch_query_state(GLenum target, GLenum parameter, GLint *answer);

/* Whether the driver answered "no" only because we had read the flag first. */
bool gp_watch_disjoint(bool answer);

/* What glGetError returns, since we may have read the game's error first. */
GLenum gp_watch_error(GLenum answer);

void gp_watch_feedback(bool open);
void gp_watch_conditional_render(bool open);
void gp_watch_subroutines(void);

/* Before glNewList, and after glEndList. */
void gp_watch_new_list(GLuint list, GLenum mode);
void gp_watch_end_list(void);

/*
 * These three are called only while the thread's context is being measured.
 * The first comes before each call by which the game submits work or waits for
 * it, and the second after it binds or changes a framebuffer.
 */
void gp_watch_flush(void);
void gp_watch_target(void);

/*
 * Before a dispatch, clear or blit, and before the first draw since
 * `gp_this_thread.plain_draws` was set to NULL.
 */
void gp_watch_work(struct gp_work work);

void gp_watch_allocation(struct gp_allocation allocation);

/* A negative `length` means that the text ends in a zero. */
void gp_watch_push_group(GLsizei length, const char *text);
void gp_watch_pop_group(void);

void gp_watch_monitor_begin(GLuint monitor);
void gp_watch_monitors_end(GLsizei count, const GLuint *monitors);

#endif
