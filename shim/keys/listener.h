#ifndef GP_SHIM_KEYS_LISTENER_H
#define GP_SHIM_KEYS_LISTENER_H

#include <stdatomic.h>

#include "shim/keys/keyboard.h"

/* The two ways of hearing keys. Both only watch: the game gets every event. */

/* How often each action was asked for, since the writer last looked. */
struct gp_key_presses {
	atomic_uint counts[GP_KEY_ACTION_COUNT];
};

static inline void gp_key_presses_add(
	struct gp_key_presses *presses, unsigned actions) {
	for (unsigned i = 0; i < GP_KEY_ACTION_COUNT; i++) {
		presses->counts[i] += actions >> i & 1;
	}
}

/* A thread with a connection of its own. It lasts as long as the process. */
struct gp_x11_listener;

/* `display_name` is NULL for $DISPLAY. */
struct gp_x11_listener *gp_x11_listener_create(const char *display_name,
	const struct gp_keyboard *keyboard, struct gp_key_presses *presses);
void gp_x11_listener_add_window(struct gp_x11_listener *listener, uint32_t id);

/* In a forked child. */
void gp_x11_listener_abandon(struct gp_x11_listener *listener);

/*
 * Keyboards of our own on the game's connection, which must be alive in each
 * call. The game reads the socket, and their events wait in a queue of ours.
 */
struct gp_wayland_listener;
struct wl_display;

struct gp_wayland_listener *gp_wayland_listener_create(
	struct wl_display *display, const struct gp_keyboard *keyboard,
	struct gp_key_presses *presses);
void gp_wayland_listener_dispatch(struct gp_wayland_listener *listener);
void gp_wayland_listener_destroy(struct gp_wayland_listener *listener);

#endif
