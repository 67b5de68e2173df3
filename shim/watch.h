#ifndef GP_SHIM_WATCH_H
#define GP_SHIM_WATCH_H

#include "counters/gl.h"

/* Tells the current context's samplers of the game's calls (counters/game.h).
 */

/* The game begins the query `name` on `target`, or ends one if it is 0. */
void gp_watch_claim(GLenum target, GLuint name);
void gp_watch_names(GLsizei count, const GLuint *names);

/* After glGetQueryiv, whose answer it may change. */
void gp_watch_query_state(GLenum target, GLenum parameter, GLint *answer);

/* Whether the driver answered "no" only because we had read the flag first. */
bool gp_watch_disjoint(bool answer);

void gp_watch_feedback(bool open);
void gp_watch_conditional_render(bool open);
void gp_watch_subroutines(void);
void gp_watch_display_list(bool open);
void gp_watch_monitor_begin(GLuint monitor);
void gp_watch_monitors_end(GLsizei count, const GLuint *monitors);

#endif
