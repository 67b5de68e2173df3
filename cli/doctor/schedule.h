#ifndef GP_CLI_DOCTOR_SCHEDULE_H
#define GP_CLI_DOCTOR_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>

/*
 * What each frame of doctor's workload does. Every frame draws one triangle,
 * and its scene adds to that. A larger scene only repeats a smaller one's
 * draws, so that whatever a driver does for each draw grows in step.
 */

#define GP_MESH_TRIANGLES 256
#define GP_MESH_DRAWS 32
#define GP_PASS_SIDE 512 /* whole tiles and tasks on every Mali */
#define GP_PASSES 4
#define GP_LOAD_DRAWS 64
#define GP_LOAD_FACTOR 4
#define GP_UPLOAD_BUFFER_BYTES 8192
#define GP_UPLOAD_TEXTURE_SIDE 32
#define GP_HITCH_TEXTURE_SIDE 2048
#define GP_HITCH_WAIT_MS 5
#define GP_PAUSE_SPIN_MS 4
#define GP_PAUSE_SLEEP_MS 16

enum gp_api {
	GP_API_GL,
	GP_API_VULKAN,
	GP_API_COUNT,
	GP_API_NONE = GP_API_COUNT, /* for a check that draws nothing */
};

/* "gl", "vulkan" or NULL. */
const char *gp_api_name(enum gp_api api);

/* The schedule is logged once in each of these ways that has a check. */
enum gp_mode {
	GP_MODE_PLAIN, /* as a game would be */
	GP_MODE_SYNCED, /* with GPUPROF_SYNC=1 */
	GP_MODE_PASSES, /* with GPUPROF_PASSES=1 */
	GP_MODE_COUNT,
};

/* A scene's larger form comes right after it. */
enum gp_scene {
	GP_SCENE_BASE,
	GP_SCENE_MESH,
	GP_SCENE_MESH_TWICE,
	GP_SCENE_FILL,
	GP_SCENE_FILL_TWICE,
	GP_SCENE_LOAD,
	GP_SCENE_LOAD_HEAVY,
	GP_SCENE_STREAM,
	GP_SCENE_PAUSE,
	GP_SCENE_HITCH,
	GP_SCENE_COUNT,
};

struct gp_work {
	const char *name;
	int mesh_draws; /* of GP_MESH_TRIANGLES small, visible triangles */
	int passes; /* each covers a texture of its own, once */
	int load_draws; /* of a costly, blended square */
	bool stream; /* uploads, draws with a new program, and waits */
	bool pause; /* flushes, spins, sleeps, and draws once more */
	bool hitch; /* makes one slow call */
};

extern const struct gp_work gp_scenes[GP_SCENE_COUNT];

struct gp_step {
	enum gp_scene scene;
	bool warm_up; /* not judged */
};

/* Frames count from 1. False past the last. */
bool gp_schedule_step(size_t frame, struct gp_step *step);

#endif
