#ifndef GP_SHIM_OVERLAY_BOARD_H
#define GP_SHIM_OVERLAY_BOARD_H

#include "shim/log/sink.h"
#include "shim/overlay/rows.h"

/* Where the writer thread posts each window's figures for render threads. */
struct gp_board;

/* Adds what the hitch rule reads to the plan, which is not yet sealed. */
struct gp_board *gp_board_create(struct gp_plan *plan);

struct gp_sink *gp_board_sink(struct gp_board *board);
const struct gp_overlay_rows *gp_board_rows(const struct gp_board *board);

/* Updates `figures` and returns true if newer ones can be had at once. */
bool gp_board_read(
	struct gp_board *board, uint32_t surface, struct gp_figures *figures);

#endif
