#include <stdlib.h>

#include "cli/common/capture/hitches.h"
#include "cli/common/memory.h"
#include "counters/driver.h"

/* Keeps a row's values from falling into one set of the cache. */
#define BLOCK_PADDING 8

struct gp_judge {
	const struct gp_span *span;
	/* The facts that the log has, and a block of each, then the numbers. */
	enum gp_fact known[GP_FACT_COUNT];
	const struct gp_capture_column *columns[GP_FACT_COUNT];
	size_t known_count;
	double values[GP_FACT_COUNT][GP_SERIES_BLOCK + BLOCK_PADDING];
	double numbers[GP_SERIES_BLOCK];
	struct gp_facts facts;
	struct gp_hitch_finder finder;
	struct gp_verdicts verdicts;
};

static bool contains(const struct gp_span *span, size_t row) {
	return row >= span->first && row < span->first + span->count;
}

static void collect(struct gp_judge *judge) {
	struct gp_verdicts *verdicts = &judge->verdicts;
	struct gp_hitch hitch;
	while (gp_hitch_finder_next(&judge->finder, &hitch)) {
		size_t row = judge->span->surface->first + (size_t)hitch.index;
		if (!contains(judge->span, row)) {
			continue;
		}
		hitch.index = row - judge->span->first;
		hitch.time_s = gp_span_time_s(judge->span)[hitch.index];
		GP_PUSH(verdicts->hitches, verdicts->hitch_count, hitch);
	}
}

/* Whole blocks unpack quickest. */
static void read_block(struct gp_judge *judge) {
	const struct gp_span *span = judge->span;
	size_t done = (size_t)judge->finder.added;
	size_t first = span->surface->first + done;
	size_t count = span->surface->count - done;
	count = count < GP_SERIES_BLOCK ? count : GP_SERIES_BLOCK;
	gp_column_read(&span->capture->columns[GP_COLUMN_FRAME], first, count,
		judge->numbers);
	for (size_t i = 0; i < judge->known_count; i++) {
		gp_column_read(
			judge->columns[i], first, count, judge->values[i]);
	}
}

const struct gp_budget *gp_judge_next(struct gp_judge *judge) {
	size_t place = judge->finder.added % GP_SERIES_BLOCK;
	if (place == 0) {
		read_block(judge);
	}
	judge->facts.frame = (uint64_t)judge->numbers[place];
	for (size_t i = 0; i < judge->known_count; i++) {
		judge->facts.values[judge->known[i]] = judge->values[i][place];
	}
	const struct gp_budget *budget =
		gp_hitch_finder_add(&judge->finder, &judge->facts);
	if (!judge->span->capture->sampled) {
		collect(judge);
	}
	return budget;
}

struct gp_judge *gp_judge_create(const struct gp_span *span) {
	struct gp_judge *judge = gp_alloc(1, sizeof(*judge));
	judge->span = span;
	const char *gpu = span->capture->gpu;
	judge->facts.software = gpu && gp_driver_find("", gpu, 0).software;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		judge->facts.values[fact] = NAN;
		const struct gp_capture_column *column =
			gp_capture_find_meaning(
				span->capture, gp_fact_column(fact));
		if (column) {
			judge->columns[judge->known_count] = column;
			judge->known[judge->known_count++] = fact;
		}
	}
	for (size_t row = span->surface->first; row < span->first; row++) {
		gp_judge_next(judge);
	}
	return judge;
}

struct gp_verdicts gp_judge_end(struct gp_judge *judge) {
	if (!judge->span->capture->sampled) {
		while (judge->finder.added < judge->span->surface->count) {
			gp_judge_next(judge);
		}
		gp_hitch_finder_end(&judge->finder);
		collect(judge);
	}
	struct gp_verdicts verdicts = judge->verdicts;
	free(judge);
	return verdicts;
}
