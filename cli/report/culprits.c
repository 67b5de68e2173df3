#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/report/culprits.h"

/* A culprit has this share of the time lost, and more than one sample has. */
#define LEAST_SHARE 0.2
#define LEAST_MS 5.0

static int compare_culprits(const void *left, const void *right) {
	const struct gp_culprit *a = left, *b = right;
	return a->ms != b->ms ? (a->ms < b->ms) - (a->ms > b->ms)
			      : strcmp(a->text, b->text);
}

static struct gp_culprit_list judge(
	struct gp_growth *growth, const struct gp_hitch *hitch) {
	struct gp_culprit_list list = {0};
	/* No code is to blame for the time that it waited for a core. */
	double lost_ms = hitch->frame_ms - hitch->usual_ms -
		hitch->excess_ms[GP_PART_CORE];
	double least_ms = fmax(LEAST_MS, lost_ms * LEAST_SHARE);
	const struct gp_stacks *stacks = growth->stacks;
	const struct gp_stack_batch *frame = stacks
		? gp_stacks_of_frame(stacks, hitch->frame, hitch->time_s)
		: NULL;
	if (frame) {
		gp_growth_clear(growth);
		for (size_t i = 0; i < frame->sample_count; i++) {
			gp_growth_add(growth,
				&stacks->samples[frame->first_sample + i]);
		}
		gp_growth_compare(growth, frame, hitch->usual_ms);
		gp_blame_calls(growth, least_ms, &list);
	}
	if (list.count > 1) {
		qsort(list.items, list.count, sizeof(*list.items),
			compare_culprits);
	}
	return list;
}

static int compare_texts(const void *left, const void *right) {
	const struct gp_culprit_group *a = left, *b = right;
	int order = strcmp(a->text, b->text);
	return order ? order : (a->ms < b->ms) - (a->ms > b->ms);
}

static int compare_costs(const void *left, const void *right) {
	const struct gp_culprit_group *a = left, *b = right;
	return a->ms != b->ms ? (a->ms < b->ms) - (a->ms > b->ms)
			      : strcmp(a->text, b->text);
}

/* A frame cap gives time back, so a culprit can outlast what was lost. */
static void group(struct gp_culprits *culprits) {
	struct gp_culprit_group *groups = NULL;
	size_t count = 0, kept = 0;
	for (size_t i = 0; i < culprits->hitch_count; i++) {
		const struct gp_hitch *hitch = &culprits->hitches[i];
		const struct gp_culprit_list *list = &culprits->lists[i];
		double sum_ms = 0;
		for (size_t j = 0; j < list->count; j++) {
			sum_ms += list->items[j].ms;
		}
		double share =
			fmin(1, (hitch->frame_ms - hitch->usual_ms) / sum_ms);
		for (size_t j = 0; j < list->count; j++) {
			GP_PUSH(groups, count,
				(struct gp_culprit_group){
					.text = list->items[j].text,
					.ms = list->items[j].ms * share,
					.hitch_count = 1,
					.worst = hitch,
				});
		}
	}
	if (count == 0) {
		return;
	}
	qsort(groups, count, sizeof(*groups), compare_texts);
	for (size_t i = 1; i < count; i++) {
		if (strcmp(groups[i].text, groups[kept].text) == 0) {
			groups[kept].ms += groups[i].ms;
			groups[kept].hitch_count++;
		} else {
			groups[++kept] = groups[i];
		}
	}
	culprits->groups = groups;
	culprits->group_count = kept + 1;
	qsort(groups, culprits->group_count, sizeof(*groups), compare_costs);
}

struct gp_culprits *gp_culprits_find(const struct gp_span *span,
	const struct gp_hitch *hitches, size_t count, const char *symbols) {
	struct gp_culprits *culprits = gp_alloc(1, sizeof(*culprits));
	*culprits = (struct gp_culprits){
		.stacks = gp_stacks_read(span->capture, symbols),
		.hitches = hitches,
		.lists = gp_alloc(count, sizeof(*culprits->lists)),
		.hitch_count = count,
	};
	struct gp_growth growth = {0};
	if (culprits->stacks) {
		gp_growth_init(&growth, culprits->stacks);
		culprits->profile =
			gp_profile_of(culprits->stacks, span, hitches, count);
	}
	for (size_t i = 0; i < count; i++) {
		culprits->lists[i] = judge(&growth, &hitches[i]);
	}
	gp_growth_finish(&growth);
	group(culprits);
	return culprits;
}

void gp_culprits_destroy(struct gp_culprits *culprits) {
	if (!culprits) {
		return;
	}
	for (size_t i = 0; i < culprits->hitch_count; i++) {
		gp_culprit_list_finish(&culprits->lists[i]);
	}
	free(culprits->lists);
	free(culprits->groups);
	gp_profile_finish(&culprits->profile);
	gp_stacks_destroy(culprits->stacks);
	free(culprits);
}

struct gp_culprit_list gp_culprits_of(
	const struct gp_culprits *culprits, const struct gp_hitch *hitch) {
	return culprits ? culprits->lists[hitch - culprits->hitches]
			: (struct gp_culprit_list){0};
}
