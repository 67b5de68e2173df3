#ifndef GP_SHIM_KEYS_KEYBOARD_H
#define GP_SHIM_KEYS_KEYBOARD_H

#include "shim/record/settings.h"

#define GP_CHORD_KEYS 4

/* Keys that are pressed together, by the kernel's codes. It may have none. */
struct gp_chord {
	size_t count;
	uint8_t codes[GP_CHORD_KEYS];
};

/* Which keys of the chords are down. It keeps no others. */
struct gp_keyboard {
	struct gp_chord chords[GP_KEY_ACTION_COUNT];
	unsigned
		down[GP_KEY_ACTION_COUNT]; /* a bit for each key of the chord */
};

/* A bad setting gets a message, and its default. */
void gp_keyboard_init(
	struct gp_keyboard *keyboard, const struct gp_settings *settings);

/* Returns a bit for the action whose chord this completes, or 0. */
unsigned gp_keyboard_set(
	struct gp_keyboard *keyboard, uint32_t code, bool down);

void gp_keyboard_release_all(struct gp_keyboard *keyboard);
bool gp_keyboard_is_idle(const struct gp_keyboard *keyboard);

#endif
