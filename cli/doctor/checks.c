#include <math.h>

#include "cli/doctor/checks.h"
#include "counters/util/array.h"

#define EXACTLY(value) (value), (value)
#define ABOUT(value) 0.9 * (value), 1.1 * (value)
#define AT_LEAST(value) (value), INFINITY

#define TRIANGLES (GP_MESH_DRAWS * GP_MESH_TRIANGLES)
#define PIXELS (GP_PASSES * GP_PASS_SIDE * GP_PASS_SIDE)
#define UPLOADED \
	(GP_UPLOAD_BUFFER_BYTES + \
		4 * GP_UPLOAD_TEXTURE_SIDE * GP_UPLOAD_TEXTURE_SIDE)
#define PAUSE_MS (GP_PAUSE_SPIN_MS + GP_PAUSE_SLEEP_MS)
/* Less than any GL call takes, but more than nothing. */
#define SOME_MS AT_LEAST(0.0001)

/* clang-format off */
#define EITHER_API(API) \
	{"frame_ms", "a frame that pauses", GP_MEASURE_MEDIAN, GP_SCENE_PAUSE, \
		PAUSE_MS, 50 * PAUSE_MS, .api = (API)}, \
	{"cpu_ms", "its spin, but no sleep", GP_MEASURE_MEDIAN, \
		GP_SCENE_PAUSE, GP_PAUSE_SPIN_MS, 0.9 * PAUSE_MS, .api = (API)}, \
	{"budget_game_ms", "its spin", GP_MEASURE_MEDIAN, GP_SCENE_PAUSE, \
		0.75 * GP_PAUSE_SPIN_MS, 2 * GP_PAUSE_SPIN_MS, .api = (API), \
		.source = "budget"}, \
	{"budget_sleep_ms", "its sleep", GP_MEASURE_MEDIAN, GP_SCENE_PAUSE, \
		AT_LEAST(0.75 * GP_PAUSE_SLEEP_MS), .api = (API), \
		.source = "budget"}, \
	{"gpu_ms", "leaves out a pause", GP_MEASURE_MEDIAN, GP_SCENE_PAUSE, \
		0, 0.75 * PAUSE_MS, .api = (API)}, \
	{"draw_calls", "known draws", GP_MEASURE_EACH, GP_SCENE_MESH, \
		EXACTLY(GP_MESH_DRAWS + 1), .api = (API)}, \
	{"passes", "known passes", GP_MEASURE_EACH, GP_SCENE_FILL_TWICE, \
		EXACTLY(2 * GP_PASSES + 1), .api = (API), \
		.mode = GP_MODE_PASSES, .source = "passes"}, \
	{"first_pass_draws", "the load's pass", GP_MEASURE_EACH, GP_SCENE_LOAD, \
		EXACTLY(GP_LOAD_DRAWS), .api = (API), .mode = GP_MODE_PASSES, \
		.source = "passes"}, \
	{"first_pass_ms", "its share of gpu_ms", GP_MEASURE_SHARE, \
		GP_SCENE_LOAD, 0.5, 1.05, .api = (API), .mode = GP_MODE_PASSES, \
		.source = "passes", .whole = "gpu_ms"}, \
	{"slow_call_named", "a planted slow call", GP_MEASURE_EACH, \
		GP_SCENE_HITCH, EXACTLY(1), .api = (API), .source = "events", \
		.may_be_empty = true}, \
	{"overlap_percent", "default does not stall", GP_MEASURE_GIVEN, \
		GP_SCENE_BASE, GP_OVERLAP_PERCENT, 100, .api = (API), \
		.source = "cost"}, \
	{"overlap_percent", "GPUPROF_SYNC=1 does", GP_MEASURE_GIVEN, \
		GP_SCENE_BASE, EXACTLY(0), .api = (API), \
		.mode = GP_MODE_SYNCED, .source = "cost"}
/* clang-format on */

/*
 * A busy machine can stretch any span of time, so most have no upper limit of
 * their own and are held against the frame's length instead.
 */
const struct gp_check gp_checks[] = {
	EITHER_API(GP_API_GL),

	{"gpu_ms", "share of frame_ms", GP_MEASURE_SHARE, GP_SCENE_LOAD, 0.01,
		1.1, .mode = GP_MODE_SYNCED, .whole = "frame_ms"},
	{"gpu_ms", "four times the load", GP_MEASURE_SLOWDOWN, GP_SCENE_LOAD,
		AT_LEAST(1.5), .mode = GP_MODE_SYNCED},
	{"gpu_latency_ms", "share of frame_ms", GP_MEASURE_SHARE, GP_SCENE_LOAD,
		0.005, 1.1, .mode = GP_MODE_SYNCED, .may_be_empty = true,
		.whole = "frame_ms"},

	{"vertices", "a known mesh", GP_MEASURE_EACH, GP_SCENE_MESH,
		EXACTLY(3 * (TRIANGLES + 1))},
	{"primitives", "twice the mesh", GP_MEASURE_EACH, GP_SCENE_MESH_TWICE,
		EXACTLY(2 * TRIANGLES + 1)},
	/* Drivers may count whole blocks of pixels, so no count is exact. */
	{"fragment_invocations", "twice the pixels", GP_MEASURE_GROWTH,
		GP_SCENE_FILL, ABOUT(2)},

	{"programs_first_used", "one new program", GP_MEASURE_EACH,
		GP_SCENE_STREAM, EXACTLY(1)},
	{"upload_bytes", "a buffer and a texture", GP_MEASURE_EACH,
		GP_SCENE_STREAM, EXACTLY(UPLOADED)},
	{"upload_ms", "those uploads", GP_MEASURE_ADDED, GP_SCENE_STREAM,
		SOME_MS},
	{"shader_ms", "a compile and link", GP_MEASURE_ADDED, GP_SCENE_STREAM,
		SOME_MS},
	{"sync_ms", "a glFinish", GP_MEASURE_ADDED, GP_SCENE_STREAM, SOME_MS},
	{"major_faults", "a steady frame", GP_MEASURE_MEDIAN, GP_SCENE_BASE,
		EXACTLY(0)},
	{"blocked_ms", "a sleep", GP_MEASURE_MEDIAN, GP_SCENE_PAUSE,
		AT_LEAST(0.75 * GP_PAUSE_SLEEP_MS), .may_be_empty = true},

	{"gpu_busy_ms", "share of frame_ms", GP_MEASURE_SHARE, GP_SCENE_LOAD,
		0.01, 1.25, .whole = "frame_ms"},
	{"gpu_busy_ms", "share of gpu_ms", GP_MEASURE_SHARE, GP_SCENE_LOAD,
		0.25, 2, .whole = "gpu_ms"},
	{"gpu_clock_mhz", "highest reading", GP_MEASURE_HIGHEST, .low = 20,
		4500},
	{"gpu_temp_c", "highest reading", GP_MEASURE_HIGHEST, .low = 1, 125},
	/* amdgpu gives whole watts, so a handheld may read 0. */
	{"gpu_power_w", "highest reading", GP_MEASURE_HIGHEST, .low = 0, 1000},
	{"gpu_load_percent", "highest reading", GP_MEASURE_HIGHEST, .low = 0,
		100},

	/* Radeon. Clocks float, but cycles follow the work alone. */
	{"primitives_in", "twice the triangles", GP_MEASURE_GROWTH,
		GP_SCENE_MESH, ABOUT(2)},
	{"waves", "twice the pixels", GP_MEASURE_GROWTH, GP_SCENE_FILL,
		ABOUT(2)},
	{"valu_instructions", "four times the load", GP_MEASURE_GROWTH,
		GP_SCENE_LOAD, ABOUT(GP_LOAD_FACTOR)},
	{"gpu_active_cycles", "four times the load", GP_MEASURE_GROWTH,
		GP_SCENE_LOAD, 0.5 * GP_LOAD_FACTOR, 1.5 * GP_LOAD_FACTOR},

	/* Mali. Only a synced frame has the whole GPU's counters to itself. */
	{"Tiles", "targets of a known size", GP_MEASURE_ADDED, GP_SCENE_FILL,
		ABOUT(PIXELS), .mode = GP_MODE_SYNCED, .in_tiles = true},
	{"Tiles", "twice the pixels", GP_MEASURE_GROWTH, GP_SCENE_FILL,
		ABOUT(2), .mode = GP_MODE_SYNCED},
	{"Pixels", "targets of a known size", GP_MEASURE_ADDED, GP_SCENE_FILL,
		ABOUT(PIXELS), .mode = GP_MODE_SYNCED},
	{"MaliGeomTrianglePrim", "a known mesh", GP_MEASURE_ADDED,
		GP_SCENE_MESH, ABOUT(TRIANGLES), .mode = GP_MODE_SYNCED},
	{"GpuCycles", "four times the load", GP_MEASURE_GROWTH, GP_SCENE_LOAD,
		0.5 * GP_LOAD_FACTOR, 1.5 * GP_LOAD_FACTOR,
		.mode = GP_MODE_SYNCED},

	EITHER_API(GP_API_VULKAN),
	{"gpu_ms", "four times the load", GP_MEASURE_SLOWDOWN, GP_SCENE_LOAD,
		AT_LEAST(1.5), .api = GP_API_VULKAN},
	{"upload_bytes", "a known copy", GP_MEASURE_EACH, GP_SCENE_STREAM,
		EXACTLY(GP_UPLOAD_BUFFER_BYTES), .api = GP_API_VULKAN},
	{"sync_ms", "a fence", GP_MEASURE_MEDIAN, GP_SCENE_HITCH, SOME_MS,
		.api = GP_API_VULKAN},

	{"running_stacks", "whole stacks of a spin", GP_MEASURE_GIVEN,
		GP_SCENE_BASE, EXACTLY(GP_STACK_SAMPLES), .api = GP_API_NONE,
		.source = "stacks"},
	{"waiting_stacks", "a wait in read", GP_MEASURE_GIVEN, GP_SCENE_BASE,
		EXACTLY(1), .api = GP_API_NONE, .source = "stacks"},
};

const size_t gp_check_count = GP_LENGTH(gp_checks);
