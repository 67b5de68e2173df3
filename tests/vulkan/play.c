#include <stdlib.h>

#include "tests/amd/rig/launch.h"
#include "tests/vulkan/play.h"

#define MAX_WORDS 40

struct words {
	const char **items;
	size_t count;
};

static void add(struct words *words, const char *const *more) {
	if (!words->items) {
		words->items = calloc(MAX_WORDS, sizeof(*words->items));
	}
	for (; more && *more; more++) {
		cr_assert_lt(words->count, MAX_WORDS - 1);
		words->items[words->count++] = *more;
	}
}

bool has_new_mesa(void) {
	return getenv("NEW_MESA") != NULL;
}

struct launch launch_of(struct play play) {
	struct words argv = {0}, env = {0};
	if (play.on_rig) {
		add(&argv, LIST(ON_RIG));
	}
	if (has_new_mesa()) {
		add(&argv, LIST(SOURCE_DIR "/tests/drivers/on-new-mesa"));
	}
	add(&argv, LIST(play.program ? play.program : VULKAN_GAME));
	add(&argv, play.options);

	/* Xvfb takes no buffers from a GPU. */
	add(&env,
		LIST(format("VK_LOADER_DRIVERS_SELECT=%s*",
			     play.on_rig ? "radeon" : "lvp"),
			"MESA_VK_WSI_DEBUG=sw", "NODEVICE_SELECT=1"));
	if (!play.unchecked) {
		add(&env,
			LIST("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
				"VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"));
	}
	add(&env, play.env);
	return (struct launch){
		.argv = argv.items,
		.env = env.items,
		.preload = play.bare ? NULL : SHIM,
	};
}

struct run play(struct play play) {
	struct run ran = run(launch_of(play));
	cr_assert_eq(ran.status, 0, "status %d:\n%s%s", ran.status, ran.out,
		ran.err);
	cr_expect_str_empty(ran.out, "%.3000s", ran.out);
	return ran;
}

double draws_of(const struct table *log, size_t row) {
	return 1 + (int)table_number(log, row, "frame") % 5;
}
