#include "cli/doctor/schedule.h"
#include "counters/util/array.h"

#define WARM_UP_ROUNDS 2

const struct gp_work gp_scenes[GP_SCENE_COUNT] = {
	[GP_SCENE_BASE] = {"base"},
	[GP_SCENE_MESH] = {"mesh", .mesh_draws = GP_MESH_DRAWS},
	[GP_SCENE_MESH_TWICE] = {"mesh_twice", .mesh_draws = 2 * GP_MESH_DRAWS},
	[GP_SCENE_FILL] = {"fill", .passes = GP_PASSES},
	[GP_SCENE_FILL_TWICE] = {"fill_twice", .passes = 2 * GP_PASSES},
	[GP_SCENE_LOAD] = {"load", .load_draws = GP_LOAD_DRAWS},
	[GP_SCENE_LOAD_HEAVY] = {"load_heavy",
		.load_draws = GP_LOAD_FACTOR * GP_LOAD_DRAWS},
	[GP_SCENE_STREAM] = {"stream", .stream = true},
	[GP_SCENE_PAUSE] = {"pause", .pause = true},
	[GP_SCENE_HITCH] = {"hitch", .hitch = true},
};

const char *gp_api_name(enum gp_api api) {
	static const char *const names[] = {[GP_API_GL] = "gl",
		[GP_API_VULKAN] = "vulkan",
		[GP_API_NONE] = NULL};
	return names[api];
}

/*
 * Scenes that are compared take turns, frame by frame. So they share whatever
 * clocks and other programs do, and a value in the wrong row fails its check.
 */
static const struct segment {
	enum gp_scene first, last;
	size_t rounds;
} segments[] = {
	/* It is first, since a flood of slow calls is thinned out. */
	{GP_SCENE_HITCH, GP_SCENE_HITCH, 3},
	{GP_SCENE_BASE, GP_SCENE_FILL_TWICE, 11},
	{GP_SCENE_STREAM, GP_SCENE_PAUSE, 7},
	{GP_SCENE_LOAD, GP_SCENE_LOAD_HEAVY, 50},
};

bool gp_schedule_step(size_t frame, struct gp_step *step) {
	size_t offset = frame - 1;
	for (size_t i = 0; i < GP_LENGTH(segments); i++) {
		const struct segment *segment = &segments[i];
		size_t round = segment->last - segment->first + 1;
		size_t length = round * (WARM_UP_ROUNDS + segment->rounds);
		if (offset < length) {
			step->scene =
				segment->first + (unsigned)(offset % round);
			step->warm_up = offset < round * WARM_UP_ROUNDS;
			return true;
		}
		offset -= length;
	}
	return false;
}
