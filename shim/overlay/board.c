#include <pthread.h>
#include <string.h>

#include "shim/overlay/board.h"
#include "shim/overlay/tracker.h"
#include "util/array.h"

#define NO_SLOT SIZE_MAX

/* One window's. Render threads only ever try the lock. */
struct notice {
	pthread_mutex_t lock;
	_Atomic uint32_t version;
	struct gp_figures figures;
};

struct gp_board {
	struct gp_sink sink;
	struct gp_overlay_rows rows;
	size_t fact_slots[GP_FACT_COUNT];

	/* A place is one index into each of these. */
	_Atomic size_t place_count;
	_Atomic uint32_t surfaces[GP_OVERLAY_WINDOWS];
	int64_t used_ns[GP_OVERLAY_WINDOWS];
	struct notice notices[GP_OVERLAY_WINDOWS];
	struct gp_tracker trackers[GP_OVERLAY_WINDOWS];
};

static struct gp_board *board_of(struct gp_sink *sink) {
	return GP_CONTAINER_OF(sink, struct gp_board, sink);
}

static bool find_place(
	const struct gp_board *board, uint32_t surface, size_t *place) {
	for (*place = 0; *place < board->place_count; ++*place) {
		if (board->surfaces[*place] == surface) {
			return true;
		}
	}
	return false;
}

static void post(struct gp_board *board, size_t place, uint32_t surface) {
	struct notice *notice = &board->notices[place];
	pthread_mutex_lock(&notice->lock);
	notice->figures = board->trackers[place].figures;
	notice->version = notice->figures.version;
	board->surfaces[place] = surface;
	pthread_mutex_unlock(&notice->lock);
}

/* A free place, or else that of the window that has been idle longest. */
static size_t make_place(struct gp_board *board, uint32_t surface) {
	size_t place = board->place_count;
	if (place < GP_OVERLAY_WINDOWS) {
		pthread_mutex_init(&board->notices[place].lock, NULL);
		board->place_count++;
	} else {
		place = 0;
		for (size_t i = 1; i < GP_OVERLAY_WINDOWS; i++) {
			if (board->used_ns[i] < board->used_ns[place]) {
				place = i;
			}
		}
		memset(&board->trackers[place], 0, sizeof(struct gp_tracker));
	}
	post(board, place, surface);
	return place;
}

static void board_take(struct gp_sink *sink, const struct gp_frame *frame,
	const struct gp_value *values) {
	struct gp_board *board = board_of(sink);
	struct gp_facts facts;
	facts.frame = frame->number;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		size_t slot = board->fact_slots[fact];
		facts.values[fact] = slot == NO_SLOT
			? NAN
			: gp_value_to_double(values[slot]);
	}
	double rows[GP_OVERLAY_ROWS];
	for (size_t i = 0; i < board->rows.count; i++) {
		rows[i] = gp_value_to_double(
			values[board->rows.columns[i]->slot]);
	}
	size_t place = 0;
	if (!find_place(board, frame->surface, &place)) {
		place = make_place(board, frame->surface);
	}
	board->used_ns[place] = frame->swap_returned_ns;
	gp_tracker_add(&board->trackers[place], frame->swap_returned_ns, &facts,
		rows, board->rows.count);
}

static void board_tick(struct gp_sink *sink, uint64_t dropped_rows) {
	struct gp_board *board = board_of(sink);
	for (size_t i = 0; i < board->place_count; i++) {
		if (board->notices[i].version !=
			board->trackers[i].figures.version) {
			post(board, i, board->surfaces[i]);
		}
	}
}

static bool board_wants_frames(struct gp_sink *sink) {
	return true;
}

static const struct gp_sink_impl board_impl = {
	.wants_frames = board_wants_frames,
	.take = board_take,
	.tick = board_tick,
};

struct gp_board *gp_board_create(struct gp_plan *plan) {
	struct gp_board *board = calloc(1, sizeof(*board));
	if (!board) {
		return NULL;
	}
	board->sink.impl = &board_impl;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		size_t *slot = &board->fact_slots[fact];
		if (!gp_plan_add_extra(plan, gp_fact_column(fact), slot)) {
			*slot = NO_SLOT;
		}
	}
	gp_overlay_rows_choose(&board->rows, plan);
	return board;
}

struct gp_sink *gp_board_sink(struct gp_board *board) {
	return &board->sink;
}

const struct gp_overlay_rows *gp_board_rows(const struct gp_board *board) {
	return &board->rows;
}

bool gp_board_read(
	struct gp_board *board, uint32_t surface, struct gp_figures *figures) {
	size_t place = 0;
	if (surface == 0 || !find_place(board, surface, &place)) {
		return false;
	}
	struct notice *notice = &board->notices[place];
	if (notice->version == figures->version ||
		pthread_mutex_trylock(&notice->lock) != 0) {
		return false;
	}
	bool still_ours = board->surfaces[place] == surface;
	if (still_ours) {
		*figures = notice->figures;
	}
	pthread_mutex_unlock(&notice->lock);
	return still_ours;
}
