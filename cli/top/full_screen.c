#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/top/full_screen.h"

#define ENTER_FULL_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_FULL_SCREEN "\033[?25h\033[?1049l"
#define CURSOR_HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_BELOW "\033[J"

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
	interrupted = 1;
}

void gp_full_screen_enter(struct gp_full_screen *screen) {
	signal(SIGINT, note_interrupt);
	signal(SIGTERM, note_interrupt);
	screen->reads_keys = tcgetattr(STDIN_FILENO, &screen->old_modes) == 0;
	if (screen->reads_keys) {
		struct termios modes = screen->old_modes;
		modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
		/* These keys would leave the shell with our modes. */
		modes.c_cc[VSUSP] = modes.c_cc[VQUIT] = _POSIX_VDISABLE;
		tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	}
	fputs(ENTER_FULL_SCREEN, stdout);
	screen->entered = true;
}

void gp_full_screen_leave(struct gp_full_screen *screen) {
	if (screen->reads_keys) {
		tcsetattr(STDIN_FILENO, TCSANOW, &screen->old_modes);
	}
	if (screen->entered) {
		fputs(LEAVE_FULL_SCREEN, stdout);
		fflush(stdout);
	}
	*screen = (struct gp_full_screen){0};
}

/* Over the old screen line by line, which does not flicker over SSH. */
void gp_full_screen_paint(char *text) {
	fputs(CURSOR_HOME, stdout);
	for (const char *line; (line = strsep(&text, "\n")) && text;) {
		printf(CLEAR_LINE "%s\n", line);
	}
	fputs("q quits" CLEAR_BELOW, stdout);
}

bool gp_full_screen_wants_to_quit(const struct gp_full_screen *screen) {
	struct pollfd keys = {STDIN_FILENO, POLLIN};
	if (screen->reads_keys && poll(&keys, 1, 0) > 0) {
		char key = '\0';
		return read(STDIN_FILENO, &key, 1) <= 0 || key == 'q';
	}
	return interrupted;
}
