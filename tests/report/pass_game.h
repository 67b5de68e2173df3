#ifndef TESTS_REPORT_PASS_GAME_H
#define TESTS_REPORT_PASS_GAME_H

#include "tests/report/commands.h"

struct pass_game {
	bool no_shadows;
	int shadow_every; /* of the frames that have passes; 0 for all */
	double scene_extra_ms;
	const char *label; /* of the scene, as its cell is written */
	bool hitch;
};

/*
 * Writes NAME.csv and NAME.passes.csv: 300 frames of 20 ms, limited by the GPU.
 * Every fifth is broken into these passes:
 *
 *     depth 2048x2048                       2 ms   212 draws
 *     3 targets + depth 1280x720            4 ms   340 draws
 *     r8 640x360, 4 times                0.25 ms     1 draw
 *     rgba16f 640x360 to 40x22, 2 of each 0.3 ms     1 draw
 *     window 1280x720                      10 ms    30 draws that each fill it
 *
 * With `hitch`, frame 150 and its shadow pass take 100 ms more.
 */
void write_pass_game(const char *name, struct pass_game game);

#endif
