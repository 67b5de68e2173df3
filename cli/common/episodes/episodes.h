#ifndef GP_CLI_COMMON_EPISODES_EPISODES_H
#define GP_CLI_COMMON_EPISODES_EPISODES_H

#include "cli/common/capture/span.h"
#include "counters/hitch/hitch.h"

/* What no single frame shows. docs/reports.md states the rules in words. */
enum gp_episode_kind {
	GP_EPISODE_LOADING,
	GP_EPISODE_SLOW,
	GP_EPISODE_UNEVEN,
	GP_EPISODE_PERIODIC,
	GP_EPISODE_FREEZE,
	GP_EPISODE_KIND_COUNT,
};

/* A frame must take this long to be a freeze. */
#define GP_FREEZE_MS 1000

const char *gp_episode_kind_name(enum gp_episode_kind kind);

struct gp_budget_sum {
	size_t frames;
	double ms[GP_PART_COUNT];
};

struct gp_episode {
	enum gp_episode_kind kind;
	size_t first, end; /* its rows; none for a frame that never ended */
	size_t frames; /* those of its rows that have a frame_ms */
	uint64_t from_frame, until_frame;
	double from_s, duration_s;
	/* The frames beside it and its own; if uneven, its short and long. */
	double usual_ms, frame_ms;
	double lost_ms; /* beyond the usual */
	enum gp_cause cause; /* of a freeze, or of most periodic hitches */
	size_t repeats; /* of a periodic hitch */
	double period_frames, period_s;
	bool never_ended;
	/* Of a slow or uneven pace: its slow frames, and the usual ones. */
	struct gp_budget_sum slow, usual;
};

struct gp_episode_list {
	struct gp_episode *items;
	size_t count;
};

/* Each list is in order of time. Rows count from the span's first. */
struct gp_episodes {
	struct gp_episode_list of[GP_EPISODE_KIND_COUNT];
};

void gp_episodes_finish(struct gp_episodes *episodes);

/* In a list whose episodes do not overlap. NULL if none has that row. */
const struct gp_episode *gp_episode_at(
	const struct gp_episode_list *list, size_t row);

static inline bool gp_episodes_loading_at(
	const struct gp_episodes *episodes, size_t row) {
	return gp_episode_at(&episodes->of[GP_EPISODE_LOADING], row) != NULL;
}

/* The frame that never ended, or NULL. */
const struct gp_episode *gp_episodes_unended(
	const struct gp_episodes *episodes);

/* Makes unknown the values of loading frames. They begin at row `first`. */
void gp_episodes_blank_loading(const struct gp_episodes *episodes, size_t first,
	size_t count, double *values);

/* Of all episodes of the list together. */
double gp_episode_list_duration_s(const struct gp_episode_list *list);

void gp_episode_list_add(
	struct gp_episode_list *list, const struct gp_episode *episode);

/* The caller frees it: all kinds together, in order of time. */
struct gp_episode_list gp_episodes_in_order(const struct gp_episodes *episodes);

#endif
