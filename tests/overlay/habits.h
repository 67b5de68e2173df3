#ifndef TESTS_OVERLAY_HABITS_H
#define TESTS_OVERLAY_HABITS_H

#include "tests/games/window.h"

/* Something that a game does around each swap. Either function may be NULL. */
struct habit {
	const char *name;
	void (*before_swap)(const struct window *window, int frame);
	void (*after_swap)(const struct window *window, int frame);
};

const struct habit *habit_find(const char *name);

/* Sets all the state that would hide or distort an overlay, and resets it. */
void hostile_set(const struct window *window, int frame);
void hostile_reset(const struct window *window, int frame);

#endif
