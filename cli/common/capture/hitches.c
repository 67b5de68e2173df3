#include "cli/common/capture/hitches.h"
#include "cli/common/memory.h"

struct judge {
	const struct gp_span *span;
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
		verdicts->hitches[verdicts->hitch_count++] = hitch;
	}
}

struct gp_verdicts gp_span_judge(const struct gp_span *span) {
	const struct gp_capture *capture = span->capture;
	const struct gp_capture_column *columns[GP_FACT_COUNT];
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		columns[fact] = gp_capture_find(capture, gp_fact_column(fact));
	}
	const double *frames = capture->columns[GP_COLUMN_FRAME].values;
	struct judge judge = {.span = span};
	size_t end = span->surface->first + span->surface->count;
	for (size_t row = span->surface->first; row < end; row++) {
		struct gp_facts facts = {.frame = (uint64_t)frames[row]};
		for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
			facts.values[fact] = columns[fact]
				? columns[fact]->values[row]
				: NAN;
		}
		if (contains(span, row) &&
			!isnan(facts.values[GP_FACT_FRAME_MS])) {
			judge.verdicts.limited[gp_frame_limit(&facts)]++;
		}
		gp_hitch_finder_add(&judge.finder, &facts);
		collect(&judge);
	}
	gp_hitch_finder_end(&judge.finder);
	collect(&judge);
	return judge.verdicts;
}
