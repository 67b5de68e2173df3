#ifndef GP_SHIM_GL_UPLOADS_H
#define GP_SHIM_GL_UPLOADS_H

#include "counters/calls/tally.h"
#include "counters/gl/gl.h"

/* The size of the game's uploads. One that cannot be found spoils the total. */

/* How a call names its buffer. */
enum gp_buffer_naming {
	GP_BUFFER_BOUND,
	GP_BUFFER_NAMED,
	GP_BUFFER_NAMED_EXT,
};

/* Returns `bytes`. */
int64_t gp_uploaded(int64_t bytes);

/* Whether a call that defines an image also fills it. */
bool gp_has_pixels(const void *pixels);

int64_t gp_image_bytes(GLsizei width, GLsizei height, GLsizei depth,
	GLenum format, GLenum type);

/* Only for a buffer that has just been mapped, and so is sure to exist. */
int64_t gp_buffer_bytes(enum gp_buffer_naming naming, GLuint buffer);

/* Otherwise only the ranges that the game flushes are known to be written. */
static inline bool gp_map_writes_all(GLbitfield access) {
	return (access & GL_MAP_WRITE_BIT) &&
		!(access & (GL_MAP_FLUSH_EXPLICIT_BIT | GL_MAP_PERSISTENT_BIT));
}

#endif
