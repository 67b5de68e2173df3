#ifndef GP_SHIM_REGISTRY_H
#define GP_SHIM_REGISTRY_H

#include "shim/context.h"

/*
 * The game's contexts and surfaces. The lock is never held across a real swap,
 * and no thread of ours takes it.
 */

/*
 * Finds or makes the context, and counts the caller as a user of it. `binding`
 * is false if it turns out to be current without our having seen that happen.
 */
struct gp_context *gp_registry_acquire(uintptr_t handle, enum gp_api api,
	uintptr_t origin, uintptr_t display, bool binding);

/* Frees the context if it has been destroyed and this was its last user. */
void gp_registry_release(struct gp_context *context);

/* We no longer know where it is current, so it never counts as idle. */
void gp_registry_lose_track(struct gp_context *context);

typedef bool (*gp_context_filter)(
	const struct gp_context *context, uintptr_t key);

/*
 * Takes out one context that `matches`, marks it destroyed, and counts the
 * caller as a user. `idle` says that it is sure to be current on no thread.
 */
struct gp_context *gp_registry_remove(
	gp_context_filter matches, uintptr_t key, bool *idle);

/* False if the context stays in use. */
typedef bool (*gp_context_visitor)(
	struct gp_context *context, int64_t deadline_ns);

/* Visits the idle contexts. Nobody can make one current meanwhile. */
void gp_registry_visit_idle(gp_context_visitor visit, int64_t deadline_ns);

/* When a thread's swap returned, and the CPU time that it had used by then. */
struct gp_swap_return {
	int64_t ns;
	int64_t cpu_ns;
	uint32_t thread;
};

/* Numbers the frame, and returns the surface's previous swap: zero if none. */
struct gp_swap_return gp_registry_count_swap(uintptr_t display,
	uintptr_t handle, struct gp_swap_return now, struct gp_frame *frame);

/* Whether one of the surface's swaps returned after that time. */
bool gp_registry_swapped_since(uintptr_t display, uintptr_t handle, int64_t ns);

/* 0 until its first swap has been counted. */
uint32_t gp_registry_surface_number(uintptr_t display, uintptr_t handle);

/* Handle 0 stands for all of the display's. */
void gp_registry_forget_surface(uintptr_t display, uintptr_t handle);

/* In a forked child, where the contexts are the parent's. */
void gp_registry_abandon(void);

#endif
