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

/* Finds the capture's timeline, and brings its rows together. */
void gp_capture_join_timeline(struct gp_capture *capture);

#endif
