#ifndef GP_SHIM_GL_CONTEXT_H
#define GP_SHIM_GL_CONTEXT_H

#include "counters/gl/game.h"
#include "counters/util/table.h"
#include "shim/gl/passes.h"
#include "shim/gl/programs.h"
#include "shim/gl/targets.h"
#include "shim/gl/winsys.h"
#include "shim/session/stream.h"

/* A window's size, and the viewport that the game had when it was measured. */
struct gp_window_size {
	uintptr_t surface;
	GLint viewport[4];
	uint32_t width, height;
};

/*
 * One of the game's GL contexts, and its samplers. Only the thread on which it
 * is current uses it, apart from what the registry guards.
 */
struct gp_context {
	uintptr_t handle;
	struct gp_winsys winsys;
	struct gp_game_state game;
	struct gp_programs programs;
	struct gp_targets targets;

	/* From gp_context_describe on. */
	bool described;
	struct gp_gl gl;
	bool can_bind_alone;
	PFNGLGETINTEGERVPROC get_integer;
	/* For each gp_buffer_naming, once it is needed. */
	PFNGLGETBUFFERPARAMETERIVPROC get_buffer_parameter[3];

	/* From its first swap on. */
	struct gp_stream stream;
	bool awaits_work; /* its samplers are to hear of the next draw */
	bool target_bound; /* since the last draw, which went to `target` */
	uint64_t target; /* from gp_targets_identify */
	struct gp_passes passes;
	struct gp_window_size windows[4]; /* the last that it drew passes to */
	size_t next_window;
	struct gp_overlay *overlay; /* one block of memory, or NULL */
	void (*release_overlay)(struct gp_context *context); /* while current */

	/* Guarded by the registry's lock. */
	unsigned users; /* threads on which it is, or is becoming, current */
	bool bindings_known; /* we saw each time that it was made current */
	atomic_bool destroyed;
	UT_hash_handle hh;
};

/* One call that makes a context current, or releases it if `handle` is 0. */
struct gp_switch {
	enum gp_api api;
	uintptr_t origin;
	uintptr_t display;
	uintptr_t handle;

	bool changes;
	struct gp_context *next;
};

void gp_switch_before(struct gp_switch *change);
void gp_switch_after(struct gp_switch *change, bool succeeded);

/* The context that is current in this window system; NULL if there is none. */
struct gp_context *gp_current_context(
	enum gp_api api, uintptr_t origin, uintptr_t display);

/* The game has created the context `handle`; 0 if that failed. */
void gp_context_created(uintptr_t handle, uintptr_t share, enum gp_api api,
	uintptr_t origin, uintptr_t display);

/* Each comes before the real call. */
void gp_context_destroyed(uintptr_t handle);
void gp_display_closed(uintptr_t display);

/* The rest need the context to be current. */

/* Fills `gl`, once. False if the context does not answer. */
bool gp_context_describe(struct gp_context *context);

/* Whether the game has a display list open. */
bool gp_context_is_compiling(struct gp_context *context);

void gp_context_await_work(struct gp_context *context);

#endif
