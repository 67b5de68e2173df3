#ifndef GP_SHIM_KEYS_KEYS_H
#define GP_SHIM_KEYS_KEYS_H

#include "shim/record/logger.h"

/* The keys that start and stop the log, switch the overlay, and set marks. */

enum gp_window_system {
	GP_WINDOW_NONE,
	GP_WINDOW_XLIB,
	GP_WINDOW_XCB,
	GP_WINDOW_WAYLAND,
};

struct gp_native_window {
	enum gp_window_system system;
	void *connection; /* a Display, xcb_connection_t, wl_display or NULL */
	uint32_t id; /* under X */
};

/*
 * A front end tells what lies behind a surface, which it names as it does in
 * struct gp_present. The first word counts, until the surface is forgotten.
 */
void gp_keys_add_window(
	uintptr_t display, uintptr_t surface, struct gp_native_window window);

/* While its connection is alive. Surface 0 stands for all of the display's. */
void gp_keys_forget(uintptr_t display, uintptr_t surface);

/* The sink that acts on the keys. There is one for a process. */
struct gp_sink *gp_keys_start(
	struct gp_settings *settings, struct gp_logger *logger);

/* After each swap, once started. It makes no request that needs an answer. */
void gp_keys_poll(uintptr_t display, uintptr_t surface);

/* In a forked child, where the windows are the parent's. */
void gp_keys_abandon(void);

#endif
