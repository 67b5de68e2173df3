/*
 * freeze STEPS: each letter is one step.
 *
 *   f  draw 30 frames    c  destroy the window
 *   w  print "waiting", and wait until the file "go" exists
 */
#include <stdio.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/games/window.h"
#include "tests/steady/rest.h"

int main(int argc, char *argv[]) {
	require(argc == 2, "usage: freeze STEPS");
	struct window window = window_open("egl", 32, 32);
	for (const char *step = argv[1]; *step != '\0'; step++) {
		if (*step == 'c') {
			window_close(&window);
		} else if (*step == 'w') {
			puts("waiting");
			fflush(stdout);
			while (access("go", F_OK) != 0) {
				gp_sleep_ns(20 * GP_NS_PER_MS);
			}
			unlink("go");
		} else {
			for (int frame = 0; frame < 30; frame++) {
				await_other_threads();
				glClear(GL_COLOR_BUFFER_BIT);
				window_swap(&window);
			}
		}
	}
	return 0;
}
