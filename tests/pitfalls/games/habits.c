/* habits HABIT API */
#include <stdio.h>
#include <string.h>

#include "tests/pitfalls/games/habits.h"

struct stage stage_open(const char *api) {
	struct stage stage = {api, window_open(api, 32, 32)};
	if (strcmp(api, "gles1") != 0) {
		scene_init();
	}
	return stage;
}

void stage_draw(struct stage *stage) {
	scene_draw(++stage->frame);
}

void stage_play(struct stage *stage, int frames) {
	for (int i = 0; i < frames; i++) {
		stage_draw(stage);
		window_swap(&stage->window);
	}
}

static const struct habit *find_habit(const char *name) {
	const struct habit *const lists[] = {context_habits, process_habits,
		query_habits, swap_habits, NULL};
	for (size_t i = 0; lists[i]; i++) {
		for (const struct habit *habit = lists[i]; habit->name;
			habit++) {
			if (strcmp(habit->name, name) == 0) {
				return habit;
			}
		}
	}
	return NULL;
}

int main(int argc, char *argv[]) {
	const struct habit *habit = argc == 3 ? find_habit(argv[1]) : NULL;
	require(habit, "usage: habits HABIT API");
	XInitThreads();
	/* Static, since a habit may end the main thread. */
	static struct stage stage;
	stage = stage_open(argv[2]);
	habit->play(&stage);
	return 0;
}
