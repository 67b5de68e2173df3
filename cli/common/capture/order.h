#ifndef GP_CLI_COMMON_CAPTURE_ORDER_H
#define GP_CLI_COMMON_CAPTURE_ORDER_H

#include "cli/common/capture/capture.h"

/*
 * Puts the rows in order of surface and frame, lists the surfaces, and numbers
 * the frames that have no number. If a surface has one frame twice, returns
 * false with the later one's row, counted as in the file, in `repeated_row`.
 */
bool gp_capture_order(struct gp_capture *capture, size_t *repeated_row);

/* Works out each unknown time_s from the row before and the frame's length. */
void gp_capture_fill_times(struct gp_capture *capture);

/*
 * Keeps these rows, in this order, which must leave each surface's together.
 * A surface that has none left goes too.
 */
void gp_capture_keep_rows(
	struct gp_capture *capture, const size_t *rows, size_t count);

/* The one with the most rows, a compositor's last. NULL if there is none. */
const struct gp_capture_surface *gp_capture_busiest_surface(
	const struct gp_capture *capture);

/* A surface, and the best chain of those that have ended by its end. */
struct gp_timeline_link {
	struct gp_capture_surface *surface;
	double start_s, end_s;
	size_t earlier; /* how many links end before this one starts */
	size_t chain_rows;
};

/* From time_s and frame_ms of its first row, and time_s of its last. */
struct gp_timeline_link gp_timeline_link_of(struct gp_capture_surface *surface,
	double first_s, double first_ms, double last_s);

/* Sets `in_timeline` for the chain with the most rows, and sorts the links. */
void gp_timeline_choose(struct gp_timeline_link *links, size_t count);

/* Finds the capture's timeline, and brings its rows together. */
void gp_capture_join_timeline(struct gp_capture *capture);

#endif
