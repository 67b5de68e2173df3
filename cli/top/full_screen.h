#ifndef GP_CLI_TOP_FULL_SCREEN_H
#define GP_CLI_TOP_FULL_SCREEN_H

#include <stdbool.h>

/* The terminal's second screen. Any signal that ends or stops us leaves it. */
void gp_full_screen_enter(void);

/* Puts the terminal back as it was, if the screen was entered. */
void gp_full_screen_leave(void);

/* Shows these lines, and destroys `text`. */
void gp_full_screen_paint(char *text);

/* Whether q was pressed, or SIGINT or SIGTERM has come. Does not wait. */
bool gp_full_screen_wants_to_quit(void);

#endif
