#ifndef GP_SHIM_SESSION_SURFACE_H
#define GP_SHIM_SESSION_SURFACE_H

#include <stdbool.h>

#include "counters/frame.h"

/* The windows that the game swaps, each named by its display and handle. */

/* When a thread's swap returned, and the CPU time that it had used by then. */
struct gp_swap_return {
	int64_t ns;
	int64_t cpu_ns;
	uint32_t thread;
};

/* Numbers the frame, and returns the surface's previous swap: zero if none. */
struct gp_swap_return gp_surface_count_swap(uintptr_t display, uintptr_t handle,
	struct gp_swap_return now, struct gp_frame *frame);

/* Whether one of the surface's swaps returned after that time. */
bool gp_surface_swapped_since(uintptr_t display, uintptr_t handle, int64_t ns);

/* 0 until its first swap has been counted. */
uint32_t gp_surface_number(uintptr_t display, uintptr_t handle);

void gp_surface_destroyed(uintptr_t display, uintptr_t handle);
void gp_surfaces_forget_display(uintptr_t display);

/* In a forked child, where they are the parent's. */
void gp_surfaces_abandon(void);

#endif
