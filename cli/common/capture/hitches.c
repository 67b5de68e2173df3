#include "cli/common/capture/hitches.h"
#include "cli/common/memory.h"

struct judge {
	const struct gp_span *span;
	const struct gp_capture_column *columns[GP_FACT_COUNT];
	struct gp_hitch_finder finder;
	struct gp_verdicts verdicts;
	size_t capacity;
};

static bool contains(const struct gp_span *span, size_t row) {
	return row >= span->first && row < span->first + span->count;
}

static void collect(struct judge *judge) {
	struct gp_verdicts *verdicts = &judge->verdicts;
	struct gp_hitch hitch;
	while (gp_hitch_finder_next(&judge->finder, &hitch)) {
		size_t row = judge->span->surface->first + (size_t)hitch.index;
		if (!contains(judge->span, row)) {
			continue;
		}
		if (verdicts->hitch_count == judge->capacity) {
			judge->capacity = judge->capacity * 2 + 16;
			verdicts->hitches = gp_resize(verdicts->hitches,
				judge->capacity, sizeof(hitch));
		}
		hitch.index = row - judge->span->first;
		hitch.time_s = gp_span_time_s(judge->span)[hitch.index];
		verdicts->hitches[verdicts->hitch_count++] = hitch;
		verdicts->caused[hitch.cause]++;
		verdicts->lost_ms += hitch.frame_ms - hitch.usual_ms;
	}
}

/* Whole blocks unpack quickest. */
static void judge_block(struct judge *judge, size_t first, size_t count) {
	const struct gp_capture *capture = judge->span->capture;
	double frames[GP_SERIES_BLOCK], values[GP_FACT_COUNT][GP_SERIES_BLOCK];
	gp_column_read(
		&capture->columns[GP_COLUMN_FRAME], first, count, frames);
	struct gp_facts facts;
	enum gp_fact known[GP_FACT_COUNT];
	size_t known_count = 0;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		facts.values[fact] = NAN;
		if (judge->columns[fact]) {
			gp_column_read(judge->columns[fact], first, count,
				values[known_count]);
			known[known_count++] = fact;
		}
	}
	for (size_t row = 0; row < count; row++) {
		facts.frame = (uint64_t)frames[row];
		for (size_t i = 0; i < known_count; i++) {
			facts.values[known[i]] = values[i][row];
		}
		const struct gp_budget *budget =
			gp_hitch_finder_add(&judge->finder, &facts);
		if (contains(judge->span, first + row) &&
			!isnan(facts.values[GP_FACT_FRAME_MS])) {
			judge->verdicts.limited[budget->limit]++;
		}
		if (!capture->sampled) {
			collect(judge);
		}
	}
}

struct gp_verdicts gp_span_judge(const struct gp_span *span) {
	struct judge judge = {.span = span};
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		judge.columns[fact] = gp_capture_find_meaning(
			span->capture, gp_fact_column(fact));
	}
	size_t end = span->surface->first + span->surface->count;
	for (size_t row = span->surface->first; row < end;
		row += GP_SERIES_BLOCK) {
		size_t left = end - row;
		judge_block(&judge, row,
			left < GP_SERIES_BLOCK ? left : GP_SERIES_BLOCK);
	}
	if (!span->capture->sampled) {
		gp_hitch_finder_end(&judge.finder);
		collect(&judge);
	}
	return judge.verdicts;
}
