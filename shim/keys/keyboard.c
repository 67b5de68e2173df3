#include <linux/input.h>
#include <stdio.h>
#include <string.h>

#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/log.h"
#include "shim/keys/keyboard.h"

/* Runs of keys with neighbouring codes, under the names that X gives them. */
static const struct {
	uint8_t first_code;
	char names[72];
} key_runs[] = {
	{KEY_ESC, "Escape 1 2 3 4 5 6 7 8 9 0 minus equal BackSpace Tab"},
	{KEY_Q, "Q W E R T Y U I O P bracketleft bracketright Return Control_L"},
	{KEY_A, "A S D F G H J K L semicolon apostrophe grave Shift_L backslash"},
	{KEY_Z, "Z X C V B N M comma period slash Shift_R KP_Multiply Alt_L space"},
	{KEY_CAPSLOCK,
		"Caps_Lock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 Num_Lock Scroll_Lock"},
	{KEY_KP7,
		"KP_7 KP_8 KP_9 KP_Subtract KP_4 KP_5 KP_6 KP_Add KP_1 KP_2 KP_3 KP_0"},
	{KEY_F11, "F11 F12"},
	{KEY_KPENTER, "KP_Enter Control_R KP_Divide Print Alt_R"},
	{KEY_HOME,
		"Home Up Page_Up Left Right End Down Page_Down Insert Delete"},
	{KEY_PAUSE, "Pause"},
	{KEY_LEFTMETA, "Super_L Super_R Menu"},
};

/* 0 if there is no such key. */
static uint8_t code_of(const char *wanted) {
	for (size_t i = 0; i < GP_LENGTH(key_runs); i++) {
		uint8_t code = key_runs[i].first_code;
		const char *rest = key_runs[i].names;
		char name[16];
		for (int used = 0; sscanf(rest, "%15s%n", name, &used) == 1;
			rest += used, code++) {
			if (gp_name_equals(name, wanted)) {
				return code;
			}
		}
	}
	return 0;
}

static bool parse_chord(struct gp_chord *chord, const char *text) {
	*chord = (struct gp_chord){0};
	for (char after = '+'; after != '\0'; text++) {
		char name[16];
		int used = 0;
		if (after != '+' || chord->count == GP_CHORD_KEYS ||
			sscanf(text, " %15[^+ \t\r\n] %n", name, &used) != 1) {
			return false;
		}
		text += used;
		after = *text;
		uint8_t code = code_of(name);
		if (code == 0) {
			return chord->count == 0 && after == '\0' &&
				gp_name_equals(name, "none");
		}
		chord->codes[chord->count++] = code;
	}
	return true;
}

void gp_keyboard_init(
	struct gp_keyboard *keyboard, const struct gp_settings *settings) {
	static const struct gp_chord defaults[] = {
		[GP_KEY_LOG] = {2, {KEY_LEFTSHIFT, KEY_F2}},
		[GP_KEY_OVERLAY] = {2, {KEY_RIGHTSHIFT, KEY_F12}},
		[GP_KEY_MARK] = {2, {KEY_LEFTSHIFT, KEY_F3}},
	};
	*keyboard = (struct gp_keyboard){0};
	for (enum gp_key_action i = 0; i < GP_KEY_ACTION_COUNT; i++) {
		const char *text = settings->chords[i];
		bool chosen = text && parse_chord(&keyboard->chords[i], text);
		if (!chosen) {
			keyboard->chords[i] = defaults[i];
		}
		if (!chosen && text) {
			gp_log("ignoring %s='%.40s': it must be none, or up to four keys such as Control_L+F9",
				gp_key_variables[i], text);
		}
	}
}

/* A chord's last key sets it off. Of F2 and Shift+F2, the longer one wins. */
unsigned gp_keyboard_set(
	struct gp_keyboard *keyboard, uint32_t code, bool down) {
	unsigned actions = 0;
	size_t longest = 0;
	for (unsigned i = 0; i < GP_KEY_ACTION_COUNT; i++) {
		const struct gp_chord *chord = &keyboard->chords[i];
		unsigned bits = 0, before = keyboard->down[i];
		for (size_t key = 0; key < chord->count; key++) {
			bits |= (unsigned)(chord->codes[key] == code) << key;
		}
		keyboard->down[i] = down ? before | bits : before & ~bits;
		if (chord->count > longest && keyboard->down[i] != before &&
			keyboard->down[i] == (1U << chord->count) - 1 &&
			chord->codes[chord->count - 1] == code) {
			actions = 1U << i;
			longest = chord->count;
		}
	}
	return actions;
}

void gp_keyboard_release_all(struct gp_keyboard *keyboard) {
	memset(keyboard->down, 0, sizeof(keyboard->down));
}

bool gp_keyboard_is_idle(const struct gp_keyboard *keyboard) {
	static const unsigned none[GP_KEY_ACTION_COUNT];
	return memcmp(keyboard->down, none, sizeof(none)) == 0;
}
