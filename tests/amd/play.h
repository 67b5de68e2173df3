#ifndef TESTS_AMD_PLAY_H
#define TESTS_AMD_PLAY_H

#include "tests/amd/rig/launch.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

/*
 * Profiles 'triangles' on the rig, at a pace that Mesa's submitting thread can
 * follow, and reads its log. Frame n makes n draws.
 */
struct table play_triangles(
	const char *api, int frames, const char *const *env, struct run *ended);

/*
 * Expects each filled cell of the column to be `per_draw` times its frame's
 * draws, and returns how many are filled.
 */
size_t count_exact_cells(
	const struct table *log, const char *column, double per_draw);

#endif
