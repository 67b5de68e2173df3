#include <stdlib.h>

#include "cli/common/episodes/episodes.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"

const char *gp_episode_kind_name(enum gp_episode_kind kind) {
	static const char *const names[GP_EPISODE_KIND_COUNT] = {
		[GP_EPISODE_LOADING] = "loading",
		[GP_EPISODE_SLOW] = "slow",
		[GP_EPISODE_UNEVEN] = "uneven",
		[GP_EPISODE_PERIODIC] = "periodic",
		[GP_EPISODE_FREEZE] = "freeze",
	};
	return names[kind];
}

void gp_episode_list_add(
	struct gp_episode_list *list, const struct gp_episode *episode) {
	GP_PUSH(list->items, list->count, *episode);
}

void gp_episodes_finish(struct gp_episodes *episodes) {
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		free(episodes->of[kind].items);
	}
}

/* How many of the list's episodes are over before that row. */
static size_t count_before(const struct gp_episode_list *list, size_t row) {
	return GP_BISECT(i, 0, list->count, list->items[i].end <= row);
}

const struct gp_episode *gp_episode_at(
	const struct gp_episode_list *list, size_t row) {
	size_t i = count_before(list, row);
	return i < list->count && list->items[i].first <= row ? &list->items[i]
							      : NULL;
}

const struct gp_episode *gp_episodes_unended(
	const struct gp_episodes *episodes) {
	const struct gp_episode_list *list = &episodes->of[GP_EPISODE_FREEZE];
	bool found =
		list->count > 0 && list->items[list->count - 1].never_ended;
	return found ? &list->items[list->count - 1] : NULL;
}

void gp_episodes_blank_loading(const struct gp_episodes *episodes, size_t first,
	size_t count, double *values) {
	const struct gp_episode_list *list = &episodes->of[GP_EPISODE_LOADING];
	for (size_t i = count_before(list, first);
		i < list->count && list->items[i].first < first + count; i++) {
		const struct gp_episode *loading = &list->items[i];
		for (size_t row = loading->first > first ? loading->first
							 : first;
			row < loading->end && row < first + count; row++) {
			values[row - first] = NAN;
		}
	}
}

double gp_episode_list_duration_s(const struct gp_episode_list *list) {
	double duration_s = 0;
	for (size_t i = 0; i < list->count; i++) {
		duration_s += list->items[i].duration_s;
	}
	return duration_s;
}

static int compare_starts(const void *left, const void *right) {
	const struct gp_episode *a = left, *b = right;
	if (a->first != b->first) {
		return a->first < b->first ? -1 : 1;
	}
	return (int)a->kind - (int)b->kind;
}

struct gp_episode_list gp_episodes_in_order(
	const struct gp_episodes *episodes) {
	struct gp_episode_list all = {0};
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		for (size_t i = 0; i < episodes->of[kind].count; i++) {
			gp_episode_list_add(&all, &episodes->of[kind].items[i]);
		}
	}
	if (all.count > 0) {
		qsort(all.items, all.count, sizeof(*all.items), compare_starts);
	}
	return all;
}
