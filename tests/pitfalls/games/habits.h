#ifndef TESTS_PITFALLS_GAMES_HABITS_H
#define TESTS_PITFALLS_GAMES_HABITS_H

#include "tests/games/scene.h"
#include "tests/games/window.h"

/*
 * Each habit is a short game that prints what it observes. Unless it says
 * otherwise, a window's frame n draws n triangles.
 */
struct stage {
	const char *api;
	struct window window;
	int frame; /* how many it has drawn */
};

struct habit {
	const char *name;
	void (*play)(struct stage *stage);
};

/* Each ends with an empty entry. */
extern const struct habit context_habits[], process_habits[], query_habits[],
	swap_habits[];

struct stage stage_open(const char *api);
void stage_draw(struct stage *stage);
void stage_play(struct stage *stage, int frames);

#endif
