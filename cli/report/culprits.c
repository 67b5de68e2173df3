#include <stdlib.h>
#include <string.h>

#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/report/culprits.h"

/* A culprit has this share of the time lost, and more than one sample has. */
#define LEAST_SHARE 0.2
#define LEAST_MS 5.0

/* Slow calls are timed exactly, so smaller ones can be trusted. */
#define LEAST_CALL_SHARE 0.1
#define LEAST_CALL_MS 3.0
#define CALL_CULPRITS_MAX 8

static int compare_culprits(const void *left, const void *right) {
	const struct gp_culprit *a = left, *b = right;
	return a->ms != b->ms ? (a->ms < b->ms) - (a->ms > b->ms)
			      : strcmp(a->text, b->text);
}

/* One hitch, while its culprits are being found. */
struct search {
	const struct gp_hitch *hitch;
	struct gp_growth *growth;
	const struct gp_stack_sample *samples;
	size_t sample_count;
	bool *explained; /* for each sample, whether a slow call has it */
	struct gp_culprit_list list;
};

static bool reaches_driver(const struct gp_stacks *stacks, uint32_t call) {
	for (; call != 0; call = stacks->calls[call].caller) {
		enum gp_code code = gp_stacks_function(stacks, call)->code;
		if (code == GP_CODE_DRIVER || code == GP_CODE_CUT) {
			return true;
		}
	}
	return false;
}

/* The game's own code may have run between several calls. */
static struct gp_call_origin find_origin(
	struct search *search, const struct gp_call_culprit *call) {
	if (search->sample_count == 0) {
		return (struct gp_call_origin){0};
	}
	double start_s = search->hitch->time_s - search->hitch->frame_ms / 1e3;
	gp_growth_clear(search->growth);
	for (size_t i = 0; i < search->sample_count; i++) {
		const struct gp_stack_sample *sample = &search->samples[i];
		double time_s = start_s + sample->at_ms / 1e3;
		bool is_inside =
			time_s >= call->from_s && time_s <= call->until_s;
		/* The row of a sum has only its first call's time. */
		bool is_after =
			time_s >= call->from_s && call->longest->calls > 1;
		if (call->calls == 1 ? is_inside
				     : (is_inside || is_after) &&
					reaches_driver(search->growth->stacks,
						sample->call)) {
			gp_growth_add(search->growth, sample);
			search->explained[i] = true;
		}
	}
	return gp_blame_origin(search->growth);
}

static enum gp_part part_of_call(enum gp_event_kind kind) {
	switch (kind) {
	case GP_EVENT_COMPILE:
	case GP_EVENT_LINK:
	case GP_EVENT_FIRST_DRAW:
		return GP_PART_SHADER;
	case GP_EVENT_UPLOAD:
		return GP_PART_UPLOAD;
	case GP_EVENT_FINISH:
	case GP_EVENT_FENCE:
	case GP_EVENT_QUERY:
	case GP_EVENT_READ_BACK:
		return GP_PART_SYNC;
	default:
		return GP_PART_DRAW;
	}
}

/*
 * A compile, a sleep or a whole stack outside the driver speaks for itself.
 * Other work may hide one of the driver's parts, as a draw does that waits for
 * the GPU, and the budget knows.
 */
static enum gp_part settle_part(
	const struct gp_hitch *hitch, const struct gp_culprit *culprit) {
	enum gp_part found = culprit->part;
	if (found == GP_PART_SHADER || found == GP_PART_SLEEP ||
		(found == GP_PART_GAME && !culprit->is_cut) ||
		2 * hitch->excess_ms[found] >= culprit->ms) {
		return found;
	}
	for (enum gp_part part = GP_PART_DRAW; part <= GP_PART_DISPLAY;
		part++) {
		if (hitch->excess_ms[part] > hitch->excess_ms[found]) {
			found = part;
		}
	}
	return found;
}

static char *describe_call(const char *words,
	const struct gp_call_culprit *call, struct gp_call_origin origin) {
	bool is_news = origin.compiled &&
		(call->calls > 1 ||
			part_of_call(call->longest->event.kind) !=
				GP_PART_SHADER);
	char *text = gp_format("%s%s",
		is_news && !strstr(words, ", in ")
			? "the driver's compiler, in "
			: "",
		words);
	if (origin.caller) {
		gp_append(&text, "%s from %s",
			strstr(text, ", in ") && call->calls == 1 ? "" : ",",
			origin.caller);
	}
	return text;
}

/* A call's time includes its waits for a core, which are not its fault. */
static double share_to_blame(const struct gp_hitch *hitch, double calls_ms) {
	const double *excess = hitch->excess_ms;
	double in_driver_ms = excess[GP_PART_DRAW] + excess[GP_PART_SHADER] +
		excess[GP_PART_UPLOAD] + excess[GP_PART_SYNC] +
		excess[GP_PART_GPU] + excess[GP_PART_DISPLAY];
	return fmin(1,
		fmax(in_driver_ms, calls_ms - excess[GP_PART_CORE]) / calls_ms);
}

static void blame_slow_calls(struct search *search,
	const struct gp_slow_call *calls, size_t call_count, double least_ms) {
	struct gp_call_culprit found[CALL_CULPRITS_MAX];
	size_t count =
		gp_call_culprits(calls, call_count, found, CALL_CULPRITS_MAX);
	double sum_ms = 0;
	for (size_t i = 0; i < count; i++) {
		sum_ms += found[i].ms;
	}
	for (size_t i = 0; i < count; i++) {
		const struct gp_call_culprit *call = &found[i];
		double ms = call->ms * share_to_blame(search->hitch, sum_ms);
		if (ms < least_ms) {
			break;
		}
		struct gp_call_origin origin = find_origin(search, call);
		const char *function = call->longest->event.call;
		char *several = gp_format("several calls of %s", function);
		gp_culprit_list_add(&search->list,
			(struct gp_culprit){
				.ms = ms,
				.part = origin.compiled
					? GP_PART_SHADER
					: part_of_call(
						  call->longest->event.kind),
				.text = describe_call(call->text, call, origin),
				.group = call->calls > 1
					? describe_call(several, call, origin)
					: NULL,
				.function = function,
				.object = &call->longest->event.object,
				.caller = origin.caller,
			});
		free(several);
	}
}

/* The span's count if it has no such frame. */
static size_t row_of(const struct gp_span *span, const struct gp_hitch *hitch) {
	const double *time_s = gp_span_time_s(span);
	size_t row =
		GP_BISECT(i, 0, span->count, time_s[i] < hitch->time_s - 1e-7);
	return row < span->count && time_s[row] < hitch->time_s + 1e-7
		? row
		: span->count;
}

static struct gp_events read_events(const struct gp_span *span,
	const struct gp_hitch *hitches, size_t count) {
	bool *is_hitch = gp_alloc(span->count + 1, sizeof(*is_hitch));
	for (size_t i = 0; i < count; i++) {
		is_hitch[row_of(span, &hitches[i])] = true;
	}
	struct gp_events events = gp_events_read(span, is_hitch);
	free(is_hitch);
	return events;
}

/* The stacks explain what the slow calls, which name an object, leave over. */
static struct gp_culprit_list judge(const struct gp_culprits *culprits,
	const struct gp_span *span, const struct gp_passes *passes,
	struct gp_growth *growth, const struct gp_hitch *hitch) {
	const struct gp_stacks *stacks = culprits->stacks;
	const struct gp_stack_batch *frame = stacks
		? gp_stacks_of_frame(stacks, hitch->frame, hitch->time_s)
		: NULL;
	struct search search = {.hitch = hitch, .growth = growth};
	if (frame && frame->sample_count > 0) {
		search.samples = &stacks->samples[frame->first_sample];
		search.sample_count = frame->sample_count;
		search.explained = gp_alloc(frame->sample_count, sizeof(bool));
	}
	/* No code is to blame for the time that it waited for a core. */
	double lost_ms = hitch->frame_ms - hitch->usual_ms -
		hitch->excess_ms[GP_PART_CORE];
	size_t call_count;
	const struct gp_slow_call *calls = gp_events_of_row(
		&culprits->events, row_of(span, hitch), &call_count);
	blame_slow_calls(&search, calls, call_count,
		fmax(LEAST_CALL_MS, lost_ms * LEAST_CALL_SHARE));
	if (search.explained) {
		double sampled_ms = 0;
		gp_growth_clear(growth);
		for (size_t i = 0; i < search.sample_count; i++) {
			sampled_ms += search.samples[i].ms;
			if (!search.explained[i]) {
				gp_growth_add(growth, &search.samples[i]);
			}
		}
		gp_growth_compare(growth, frame, hitch->usual_ms);
		gp_blame_calls(growth,
			fmax(LEAST_MS, fmin(lost_ms, sampled_ms) * LEAST_SHARE),
			&search.list);
		free(search.explained);
	}
	for (size_t i = 0; i < search.list.count; i++) {
		struct gp_culprit *culprit = &search.list.items[i];
		culprit->part = settle_part(hitch, culprit);
	}
	struct gp_pass_blame pass = gp_passes_blame(passes, hitch);
	if (pass.text) {
		gp_culprit_list_add(&search.list,
			(struct gp_culprit){
				.ms = pass.excess_ms,
				.part = GP_PART_GPU,
				.text = pass.text,
				.group = pass.name,
			});
	}
	if (search.list.count > 1) {
		qsort(search.list.items, search.list.count,
			sizeof(*search.list.items), compare_culprits);
	}
	return search.list;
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

static bool adds_caller(const char *text, const char *bare) {
	size_t length = strlen(bare);
	if (strncmp(text, bare, length) != 0) {
		return false;
	}
	text += length + (text[length] == ',');
	return strncmp(text, " from ", strlen(" from ")) == 0;
}

/*
 * A call that no sample met has no caller. It counts with the same call in
 * other hitches, if those agree on one. The groups are in order of text.
 */
static void share_callers(struct gp_culprit_group *groups, size_t count) {
	for (size_t first = 0, named = 0; first < count; first = named) {
		const char *bare = groups[first].text;
		while (named < count && strcmp(groups[named].text, bare) == 0) {
			named++;
		}
		size_t end = named;
		while (end < count && adds_caller(groups[end].text, bare)) {
			end++;
		}
		bool agree = end > named &&
			strcmp(groups[named].text, groups[end - 1].text) == 0;
		for (size_t i = first; agree && i < named; i++) {
			groups[i].text = groups[named].text;
		}
	}
}

/* A frame cap gives time back, so a culprit can outlast what was lost. */
static void group(
	struct gp_culprits *culprits, const struct gp_episodes *episodes) {
	struct gp_culprit_group *groups = NULL;
	size_t count = 0, kept = 0;
	for (size_t i = 0; i < culprits->hitch_count; i++) {
		const struct gp_hitch *hitch = &culprits->hitches[i];
		const struct gp_culprit_list *list = &culprits->lists[i];
		if (gp_episodes_loading_at(episodes, hitch->index)) {
			continue;
		}
		double sum_ms = 0;
		for (size_t j = 0; j < list->count; j++) {
			sum_ms += list->items[j].ms;
		}
		double share =
			fmin(1, (hitch->frame_ms - hitch->usual_ms) / sum_ms);
		for (size_t j = 0; j < list->count; j++) {
			GP_PUSH(groups, count,
				(struct gp_culprit_group){
					.text = list->items[j].group
						? list->items[j].group
						: list->items[j].text,
					.part = list->items[j].part,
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
	share_callers(groups, count);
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
	const struct gp_episodes *episodes, const struct gp_passes *passes,
	const struct gp_hitch *hitches, size_t count, const char *symbols) {
	struct gp_culprits *culprits = gp_alloc(1, sizeof(*culprits));
	*culprits = (struct gp_culprits){
		.stacks = gp_stacks_read(span->capture, symbols),
		.events = read_events(span, hitches, count),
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
		culprits->lists[i] =
			judge(culprits, span, passes, &growth, &hitches[i]);
	}
	gp_growth_finish(&growth);
	group(culprits, episodes);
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
	gp_events_finish(&culprits->events);
	gp_profile_finish(&culprits->profile);
	gp_stacks_destroy(culprits->stacks);
	free(culprits);
}

struct gp_culprit_list gp_culprits_of(
	const struct gp_culprits *culprits, const struct gp_hitch *hitch) {
	return culprits ? culprits->lists[hitch - culprits->hitches]
			: (struct gp_culprit_list){0};
}
