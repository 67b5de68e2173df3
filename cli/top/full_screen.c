#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "cli/top/full_screen.h"

#define ENTER_FULL_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_FULL_SCREEN "\033[?25h\033[?1049l"
#define CURSOR_HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_BELOW "\033[J"

/* Signal handlers use these. */
static volatile sig_atomic_t entered, interrupted, reads_keys;
static struct termios old_modes;

static bool put(const char *text) {
	return write(STDOUT_FILENO, text, strlen(text)) > 0;
}

/* A job in the background leaves the keys to the shell. */
static void take_terminal(void) {
	reads_keys = tcgetpgrp(STDIN_FILENO) == getpgrp() &&
		tcgetattr(STDIN_FILENO, &old_modes) == 0;
	if (reads_keys) {
		struct termios modes = old_modes;
		modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
		tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	}
	entered = true;
	put(ENTER_FULL_SCREEN);
}

void gp_full_screen_leave(void) {
	if (entered && reads_keys) {
		tcsetattr(STDIN_FILENO, TCSANOW, &old_modes);
	}
	if (entered) {
		put(LEAVE_FULL_SCREEN);
	}
	entered = false;
}

static void handle_signal(int number) {
	if (number == SIGINT || number == SIGTERM) {
		interrupted = true;
		return;
	}
	int saved_errno = errno;
	bool was_entered = entered;
	gp_full_screen_leave();
	struct sigaction own;
	sigset_t only;
	sigemptyset(&only);
	sigaddset(&only, number);
	sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &own);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	raise(number);
	/* It was one that stops us, and we have been continued. */
	sigaction(number, &own, NULL);
	if (was_entered) {
		take_terminal();
	}
	errno = saved_errno;
}

void gp_full_screen_enter(void) {
	struct sigaction action = {.sa_handler = handle_signal,
				 .sa_flags = SA_RESTART},
			 old;
	sigfillset(&action.sa_mask);
	for (int number = 1; number < NSIG; number++) {
		bool is_harmless = number == SIGCHLD || number == SIGCONT ||
			number == SIGURG || number == SIGWINCH;
		if (!is_harmless && sigaction(number, NULL, &old) == 0 &&
			old.sa_handler != SIG_IGN) {
			sigaction(number, &action, NULL);
		}
	}
	atexit(gp_full_screen_leave);
	take_terminal();
}

/* Over the old screen line by line, which does not flicker over SSH. */
void gp_full_screen_paint(char *text) {
	fputs(CURSOR_HOME, stdout);
	for (const char *line; (line = strsep(&text, "\n")) && text;) {
		printf(CLEAR_LINE "%s\n", line);
	}
	fputs("q quits" CLEAR_BELOW, stdout);
}

bool gp_full_screen_wants_to_quit(void) {
	struct pollfd keys = {STDIN_FILENO, POLLIN};
	if (entered && reads_keys && poll(&keys, 1, 0) > 0) {
		char key = '\0';
		return read(STDIN_FILENO, &key, 1) <= 0 || key == 'q' ||
			interrupted;
	}
	return interrupted;
}
