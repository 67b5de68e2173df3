#ifndef TESTS_VULKAN_PLAY_H
#define TESTS_VULKAN_PLAY_H

#include "tests/support/outcome.h"
#include "tests/support/table.h"

#define VULKAN_GAME BUILD_DIR "/tests/vulkan/vulkan-game"

/* Variables that load layer.c, in place of validation. */
#define LAYER \
	"VK_LAYER_PATH=" BUILD_DIR "/tests/vulkan/layer.json", \
		"VK_INSTANCE_LAYERS=VK_LAYER_GPUPROF_test"

/* A run on lavapipe, or with `on_rig` on RADV, of the suite's Mesa. */
struct play {
	const char *program; /* VULKAN_GAME if not given */
	const char *const *options;
	const char *const *env;
	bool on_rig;
	bool bare; /* without the profiler */
	bool unchecked; /* without the validation layer */
};

bool has_new_mesa(void);

struct launch launch_of(struct play play);

/* Expects status 0, and silence from the validation layer. */
struct run play(struct play play);

/* What game.c draws in that row's frame. */
double draws_of(const struct table *log, size_t row);

#endif
