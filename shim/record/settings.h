#ifndef GP_SHIM_RECORD_SETTINGS_H
#define GP_SHIM_RECORD_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "counters/driver.h"
#include "counters/util/control.h"
#include "counters/util/fd.h"

#define GP_FOREVER INT64_MAX
#define GP_PASSES_UNASKED UINT32_MAX

/* Top left is 0. */
enum gp_corner {
	GP_CORNER_RIGHT = 1 << 0,
	GP_CORNER_BOTTOM = 1 << 1,
};

enum gp_key_action {
	GP_KEY_LOG,
	GP_KEY_OVERLAY,
	GP_KEY_MARK,
	GP_KEY_ACTION_COUNT,
};

extern const char gp_key_variables[GP_KEY_ACTION_COUNT][20];

/* The GPUPROF_ variables. A bad value gets a message, and its default. */
struct gp_settings {
	char *output; /* NULL for the default name */
	/* If `output` names a descriptor: what that was at the start. */
	const struct gp_fd *output_descriptor;
	char *counters;
	char *notify; /* how to reach 'gpuprof run', or NULL */
	uint32_t passes; /* every so many frames; 0, or GP_PASSES_UNASKED */
	bool sync;
	bool hold;
	bool overlay;
	_Atomic enum gp_overlay_form
		overlay_form; /* any thread may change it */
	unsigned overlay_corner; /* of enum gp_corner */
	double overlay_scale; /* 0 to go by the window's size */
	bool keys;
	char *chords[GP_KEY_ACTION_COUNT]; /* NULL for the default */
	int64_t keep_ns;
	int64_t delay_ns;
	int64_t duration_ns; /* or GP_FOREVER */
	int64_t max_bytes; /* or GP_FOREVER */
};

/* As the process starts, in `folder` or NULL: pins where output goes. */
void gp_settings_note_start(const char *folder);

void gp_settings_read(struct gp_settings *settings);

/* Whether GPUPROF_PROGRAM lets this process be profiled. */
bool gp_settings_allow_program(void);

/* GPUPROF_SAVE_SHADERS, which matters from before the first swap. */
bool gp_settings_save_shaders(void);

/* Whether the overlay is on or has a key, for use before the first swap. */
bool gp_settings_may_show_overlay(void);

/* GPUPROF_VULKAN_COUNTERS, which matters when a device is made. */
bool gp_settings_vulkan_counters(void);

bool gp_output_is_none(const char *output);

/* Whether any frame on this driver is cut, given the setting `passes`. */
static inline bool gp_passes_are_on(
	uint32_t passes, const struct gp_driver *driver) {
	return passes == GP_PASSES_UNASKED ? driver->cuts_freely : passes != 0;
}

/* As `passes`, for a front end that must know before the session starts. */
uint32_t gp_settings_passes(void);

#endif
