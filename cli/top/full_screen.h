#ifndef GP_CLI_TOP_FULL_SCREEN_H
#define GP_CLI_TOP_FULL_SCREEN_H

#include <stdbool.h>
#include <termios.h>

/* The terminal's second screen. All zero is one that was not entered. */
struct gp_full_screen {
	bool entered;
	bool reads_keys;
	struct termios old_modes;
};

void gp_full_screen_enter(struct gp_full_screen *screen);

/* Puts the terminal back as it was, if it was entered. */
void gp_full_screen_leave(struct gp_full_screen *screen);

/* Shows these lines, and destroys `text`. */
void gp_full_screen_paint(char *text);

/* Whether q was pressed, or a signal to end has come. Does not wait. */
bool gp_full_screen_wants_to_quit(const struct gp_full_screen *screen);

#endif
