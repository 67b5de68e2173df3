#ifndef GP_CLI_TOP_SCREEN_H
#define GP_CLI_TOP_SCREEN_H

#include "cli/common/capture/capture.h"
#include "counters/dearest_passes.h"
#include "counters/hitch/hitch.h"

#define GP_SCREEN_SHOWN_S 2.0

/* What 'gpuprof top' shows. */
struct gp_screen {
	int columns, lines;
	const char *title;
	const char *state;
	/* The last that the game told; NULL to read them beside the log. */
	const struct gp_dearest_passes *passes;
	/* It outlasts the rows that it was found in. `frame` is 0 if none. */
	struct gp_hitch last_hitch;
};

/* Shows the last seconds of `recent`, which may have no rows. */
void gp_screen_draw(
	struct gp_screen *screen, const struct gp_capture *recent, FILE *out);

#endif
