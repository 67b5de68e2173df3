#ifndef GP_SHIM_GL_ASK_H
#define GP_SHIM_GL_ASK_H

#include "shim/gl/context.h"

/* Questions to the driver from inside a hook. A threaded one may catch up. */

/* NULL if the current context cannot be asked anything. */
struct gp_context *gp_context_to_ask(void);

/* The texture or buffer that is bound there. 0 if it cannot be asked for. */
GLuint gp_bound_name(const struct gp_context *context, GLenum target);

#endif
