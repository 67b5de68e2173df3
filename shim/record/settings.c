#include <fnmatch.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"
#include "counters/util/number.h"
#include "shim/record/process.h"
#include "shim/record/settings.h"

#define OUTPUT_VARIABLE "GPUPROF_OUTPUT="
#define SPACES " \t\r\n"
#define MAX_AMOUNT 1e9
#define BYTES_PER_MB (INT64_C(1) << 20)
#define DEFAULT_MAX_MB 1024
#define LEAST_SCALE 0.5
#define MOST_SCALE 8

const char gp_key_variables[GP_KEY_ACTION_COUNT][20] = {
	"GPUPROF_KEY_LOG", "GPUPROF_KEY_OVERLAY", "GPUPROF_KEY_MARK"};

static struct gp_fd output_descriptor = {.number = -1};

/* Negative unless the path names a descriptor of this process. */
static int descriptor_named(const char *path) {
	if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
		return STDOUT_FILENO;
	}
	if (strcmp(path, "/dev/stderr") == 0) {
		return STDERR_FILENO;
	}
	int number = -1;
	char more;
	bool is_numbered = sscanf(path, "/dev/fd/%9d%c", &number, &more) == 1 ||
		sscanf(path, "/proc/self/fd/%9d%c", &number, &more) == 1;
	return is_numbered ? number : -1;
}

static const struct gp_fd *note_descriptor(const char *path) {
	int number = path ? descriptor_named(path) : -1;
	if (number >= 0 && number != output_descriptor.number) {
		gp_fd_note_inherited(&output_descriptor, number);
	}
	return number >= 0 ? &output_descriptor : NULL;
}

/*
 * A launcher may change folder before it starts the game, so a relative path
 * is pinned here for the children. The entry is replaced in place because
 * shells bring their own setenv, which does not work before main.
 */
void gp_settings_note_start(const char *folder) {
	static char pinned[sizeof(OUTPUT_VARIABLE) + 2 * PATH_MAX];
	gp_log_enter_game();
	for (char **entry = environ; entry && *entry; entry++) {
		if (**entry != 'G' ||
			strncmp(*entry, OUTPUT_VARIABLE,
				strlen(OUTPUT_VARIABLE)) != 0) {
			continue;
		}
		const char *path = *entry + strlen(OUTPUT_VARIABLE);
		const struct gp_fd *descriptor = note_descriptor(path);
		if (folder && !descriptor &&
			path[strspn(path, SPACES)] != '\0' && path[0] != '/' &&
			!gp_output_is_none(path) && strlen(path) < PATH_MAX) {
			char *end =
				stpcpy(stpcpy(pinned, OUTPUT_VARIABLE), folder);
			stpcpy(stpcpy(end, "/"), path);
			*entry = pinned;
		}
		return;
	}
}

/* A blank value counts as unset. */
static const char *read_text(const char *variable) {
	const char *text = getenv(variable);
	return text && text[strspn(text, SPACES)] != '\0' ? text : NULL;
}

static char *copy_text(const char *variable, const char *fallback) {
	const char *text = read_text(variable);
	text = text ? text : fallback;
	return text ? strdup(text) : NULL;
}

static bool read_switch(const char *variable, bool fallback) {
	static const char words[][6] = {
		"0", "1", "off", "on", "no", "yes", "false", "true"};
	const char *text = read_text(variable);
	for (size_t i = 0; text && i < GP_LENGTH(words); i++) {
		if (gp_name_equals(text, words[i])) {
			return i % 2 == 1;
		}
	}
	if (text) {
		gp_log("ignoring %s='%.40s': it must be 1 or 0", variable,
			text);
	}
	return fallback;
}

static double read_amount(
	const char *variable, const char *unit, double fallback) {
	const char *text = read_text(variable);
	if (!text) {
		return fallback;
	}
	const char *end = NULL;
	double amount = gp_parse_real(text, &end);
	if (end[strspn(end, SPACES)] == '\0' && amount >= 0 &&
		amount <= MAX_AMOUNT) {
		return amount;
	}
	gp_log("ignoring %s='%.40s': it must be a number of %s, such as 10 or 2.5",
		variable, text, unit);
	return fallback;
}

uint32_t gp_settings_passes(void) {
	const char *variable = "GPUPROF_PASSES";
	const char *text = read_text(variable);
	if (!text) {
		return GP_PASSES_UNASKED;
	}
	const char *end = NULL;
	double frames = gp_parse_real(text, &end);
	if (end[strspn(end, SPACES)] == '\0' && frames >= 0 &&
		frames <= MAX_AMOUNT && frames == (uint32_t)frames) {
		return (uint32_t)frames;
	}
	gp_log("ignoring %s='%.40s': it must be a whole number of frames, such as 10, or 0 for never",
		variable, text);
	return GP_PASSES_UNASKED;
}

static unsigned read_corner(const char *variable) {
	static const char corners[][16] = {
		"top-left", "top-right", "bottom-left", "bottom-right"};
	const char *text = read_text(variable);
	for (unsigned i = 0; text && i < GP_LENGTH(corners); i++) {
		if (gp_name_equals(text, corners[i])) {
			return i;
		}
	}
	if (text) {
		gp_log("ignoring %s='%.40s': it must be top-left, top-right, bottom-left or bottom-right",
			variable, text);
	}
	return 0;
}

static enum gp_overlay_form read_form(const char *variable) {
	const char *text = read_text(variable);
	enum gp_overlay_form form = GP_OVERLAY_FULL;
	bool known = !text || gp_overlay_form_parse(text, &form);
	if (!known) {
		gp_log("ignoring %s='%.40s': it must be full, line or hidden",
			variable, text);
	}
	return form;
}

static double read_scale(const char *variable) {
	const char *text = read_text(variable);
	if (!text || gp_name_equals(text, "auto")) {
		return 0;
	}
	const char *end = NULL;
	double scale = gp_parse_real(text, &end);
	if (end[strspn(end, SPACES)] == '\0' && scale >= LEAST_SCALE &&
		scale <= MOST_SCALE) {
		return scale;
	}
	gp_log("ignoring %s='%.40s': it must be auto, or a number from 0.5 to 8",
		variable, text);
	return 0;
}

static int64_t limit_of(double amount, int64_t unit) {
	return amount > 0 ? (int64_t)(amount * (double)unit) : GP_FOREVER;
}

static void read_controls(struct gp_settings *settings) {
	settings->keep_ns =
		(int64_t)(read_amount("GPUPROF_KEEP", "seconds", 0) *
			(double)GP_NS_PER_S);
	settings->hold =
		read_switch("GPUPROF_HOLD", false) || settings->keep_ns > 0;
	settings->overlay = read_switch("GPUPROF_OVERLAY", false);
	settings->keys = read_switch(
		"GPUPROF_KEYS", settings->overlay || settings->hold);
}

void gp_settings_read(struct gp_settings *settings) {
	settings->output = copy_text("GPUPROF_OUTPUT", NULL);
	if (settings->output && strcmp(settings->output, "-") == 0) {
		free(settings->output);
		settings->output = strdup("/dev/stdout");
	}
	settings->output_descriptor = note_descriptor(settings->output);
	settings->counters = copy_text("GPUPROF_COUNTERS", "default");
	settings->notify = copy_text("GPUPROF_NOTIFY", NULL);
	settings->passes = gp_settings_passes();
	settings->sync = read_switch("GPUPROF_SYNC", false);
	read_controls(settings);
	settings->overlay_form = settings->overlay
		? read_form("GPUPROF_OVERLAY_FORM")
		: GP_OVERLAY_HIDDEN;
	for (size_t i = 0; i < GP_KEY_ACTION_COUNT; i++) {
		settings->chords[i] = copy_text(gp_key_variables[i], NULL);
	}
	settings->overlay_corner = read_corner("GPUPROF_OVERLAY_CORNER");
	settings->overlay_scale = read_scale("GPUPROF_OVERLAY_SCALE");
	settings->delay_ns =
		(int64_t)(read_amount("GPUPROF_DELAY", "seconds", 0) *
			(double)GP_NS_PER_S);
	settings->duration_ns = limit_of(
		read_amount("GPUPROF_DURATION", "seconds", 0), GP_NS_PER_S);
	settings->max_bytes = limit_of(
		read_amount("GPUPROF_MAX_MB", "megabytes", DEFAULT_MAX_MB),
		BYTES_PER_MB);
}

bool gp_settings_allow_program(void) {
	const char *glob = read_text("GPUPROF_PROGRAM");
	return !glob || fnmatch(glob, gp_process_name(), 0) == 0;
}

static bool save_shaders;

static void read_save_shaders(void) {
	save_shaders = read_switch("GPUPROF_SAVE_SHADERS", false);
}

bool gp_settings_save_shaders(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, read_save_shaders);
	return save_shaders;
}

bool gp_settings_may_show_overlay(void) {
	struct gp_settings settings = {0};
	read_controls(&settings);
	return settings.overlay || settings.keys;
}

bool gp_settings_vulkan_counters(void) {
	return read_switch("GPUPROF_VULKAN_COUNTERS", false);
}

bool gp_output_is_none(const char *output) {
	return output && gp_name_equals(output, "none");
}
