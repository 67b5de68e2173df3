#ifndef GP_COUNTERS_GL_GL_H
#define GP_COUNTERS_GL_GL_H

/* Types and constants only: libepoxy's dispatch aborts on failure. */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>

#include "counters/driver.h"
#include "counters/queue.h"
#include "counters/util/elf.h"

typedef gp_function (*gp_get_proc_address)(const char *name);

/* How a context makes fences. `create` is NULL if it cannot. */
struct gp_egl_fences {
	bool looked_for;
	EGLDisplay display;
	PFNEGLCREATESYNCKHRPROC create;
	PFNEGLCLIENTWAITSYNCKHRPROC wait;
	PFNEGLDESTROYSYNCKHRPROC destroy;
	PFNEGLGETERRORPROC get_error;
};

/* What one GL context is and can do. */
struct gp_gl {
	struct gp_queue queue;
	struct gp_egl_fences fences;
	const struct gp_game_state *game; /* set before its samplers open */
	/* The last collection in which no query buffer was bound. */
	uint64_t unbuffered_collection;

	/* The window system's own: it has GL's and EGL's or GLX's names. */
	gp_get_proc_address get_proc_address;
	EGLDisplay egl_display; /* EGL_NO_DISPLAY under GLX */

	bool es;
	bool compatibility; /* desktop GL with display lists, free names */
	int version; /* 46 for 4.6 */
	int mesa; /* 2303 for Mesa 23.3; 0 for another driver */
	char *vendor;
	char *renderer;
	char *version_text;
	char *extensions; /* with a space before and after each */
	struct gp_driver driver;
};

extern const struct gp_queue_impl gp_gl_queue;

/* NULL for the queue of another API. */
const struct gp_gl *gp_gl_from_queue(const struct gp_queue *queue);

/* Describes the current context. False if it does not answer. */
bool gp_gl_init(struct gp_gl *gl, gp_get_proc_address get_proc_address,
	EGLDisplay egl_display);
void gp_gl_finish(struct gp_gl *gl);

bool gp_gl_has_extension(const struct gp_gl *gl, const char *name);

/* Whether it is at least this desktop or ES version; 0 stands for never. */
bool gp_gl_has_version(const struct gp_gl *gl, int desktop, int es);

gp_function gp_gl_lookup(const struct gp_gl *gl, const char *name);

/*
 * A typed pointer to a GL or EGL function: GP_GL_FUNCTION(gl, glFinish).
 * Drivers answer for any name, so check the version or extension first.
 */
#define GP_GL_FUNCTION(gl, name) \
	((__typeof__(epoxy_##name))gp_gl_lookup(gl, #name))

#endif
