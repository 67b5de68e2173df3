#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "counters/dearest_passes.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/* Nobody reads faster, and with --passes 1 every frame would be folded. */
#define TAKE_NS (200 * GP_NS_PER_MS)
#define STALE_NS (5 * GP_NS_PER_S)

static float peak_of(const struct gp_watched_pass *pass) {
	float peak = 0;
	for (size_t i = 0; i < GP_PASS_HISTORY; i++) {
		peak = MAX(peak, pass->history[i]);
	}
	return peak;
}

/* Its own entry, or a new one, which may take the place of a cheaper pass. */
static struct gp_watched_pass *find(
	struct gp_pass_watch *watch, const char *name, float gpu_ms) {
	for (size_t i = 0; i < watch->count; i++) {
		if (strcmp(watch->watched[i].name, name) == 0) {
			return &watch->watched[i];
		}
	}
	struct gp_watched_pass *place = NULL;
	if (watch->count < GP_LENGTH(watch->watched)) {
		place = &watch->watched[watch->count++];
	} else {
		float least = gpu_ms;
		for (size_t i = 0; i < watch->count; i++) {
			float peak = peak_of(&watch->watched[i]);
			place = peak < least ? &watch->watched[i] : place;
			least = MIN(least, peak);
		}
	}
	if (place) {
		*place = (struct gp_watched_pass){0};
		memcpy(place->name, name, sizeof(place->name));
	}
	return place;
}

static void note_groups(struct gp_pass_watch *watch,
	const struct gp_frame *frame, size_t slot) {
	for (size_t first = 0; first < frame->pass_count;) {
		const struct gp_pass_result *passes = frame->passes + first;
		struct gp_pass_group group =
			gp_pass_group_at(passes, frame->pass_count - first);
		float gpu_ms = 0;
		for (size_t i = 0; i < group.count; i++) {
			gpu_ms += (float)gp_value_to_double(passes[i].gpu_ms);
		}
		struct gp_watched_pass *pass = isnan(gpu_ms)
			? NULL
			: find(watch, passes->name, gpu_ms);
		if (pass) {
			pass->history[slot] = gpu_ms;
			memcpy(pass->usual.title, group.title,
				sizeof(group.title));
		}
		first += group.count;
	}
}

/* The lower of two middle values, so that a slow load is soon forgotten. */
static float median_of(const float *values, size_t count) {
	float median = INFINITY;
	for (size_t i = 0; i < count; i++) {
		size_t at_most = 0;
		for (size_t j = 0; j < count; j++) {
			at_most += values[j] <= values[i];
		}
		median = 2 * at_most >= count ? MIN(median, values[i]) : median;
	}
	return median;
}

static void offer(
	struct gp_dearest_passes *dearest, const struct gp_dear_pass *pass) {
	size_t place = dearest->count;
	for (; place > 0 && dearest->passes[place - 1].gpu_ms < pass->gpu_ms;
		place--) {
		if (place < GP_DEAREST_PASSES) {
			dearest->passes[place] = dearest->passes[place - 1];
		}
	}
	if (place < GP_DEAREST_PASSES) {
		dearest->passes[place] = *pass;
		dearest->count += dearest->count < GP_DEAREST_PASSES;
	}
}

bool gp_pass_watch_is_fresh(const struct gp_pass_watch *watch, int64_t now_ns) {
	return watch->taken_frames > 0 && now_ns - watch->taken_ns < STALE_NS;
}

void gp_pass_watch_take(
	struct gp_pass_watch *watch, const struct gp_frame *frame) {
	bool is_fresh = gp_pass_watch_is_fresh(watch, frame->swap_returned_ns);
	bool is_due = frame->surface == watch->surface &&
		frame->swap_returned_ns - watch->taken_ns >= TAKE_NS;
	if (frame->passes[0].gpu_ms.kind == GP_VALUE_ABSENT ||
		(is_fresh && !is_due)) {
		return;
	}
	if (!is_fresh) {
		watch->surface = frame->surface;
		watch->count = watch->taken_frames = 0;
	}
	watch->taken_ns = frame->swap_returned_ns;
	size_t slot = watch->taken_frames++ % GP_PASS_HISTORY;
	for (size_t i = 0; i < watch->count; i++) {
		watch->watched[i].history[slot] = 0;
	}
	note_groups(watch, frame, slot);
	watch->dearest.count = 0;
	for (size_t i = 0; i < watch->count; i++) {
		struct gp_watched_pass *pass = &watch->watched[i];
		pass->usual.gpu_ms = median_of(pass->history,
			MIN(watch->taken_frames, GP_PASS_HISTORY));
		if (pass->usual.gpu_ms > 0) {
			offer(&watch->dearest, &pass->usual);
		}
	}
}
