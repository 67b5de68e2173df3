#ifndef GP_CLI_TOP_PASSES_H
#define GP_CLI_TOP_PASSES_H

#include "cli/common/capture/span.h"
#include "cli/common/game.h"
#include "counters/dearest_passes.h"

/* A game that is being followed knows them, even while it is not logging. */
struct gp_dearest_passes gp_dearest_passes_of_game(struct gp_game *game);

/* For a span at the end of a log, from the table beside it. */
struct gp_dearest_passes gp_dearest_passes_of_span(const struct gp_span *span);

#endif
