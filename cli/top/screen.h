#ifndef GP_CLI_TOP_SCREEN_H
#define GP_CLI_TOP_SCREEN_H

#include "cli/common/capture/capture.h"
#include "counters/hitch.h"

/* What 'gpuprof top' shows. */
struct gp_screen {
	int columns, lines;
	const char *title;
	const char *state;
	/* It outlasts the rows that it was found in. `frame` is 0 if none. */
	struct gp_hitch last_hitch;
	double last_hitch_time_s;
};

/* Shows the last seconds of `recent`, which may be NULL or have no rows. */
void gp_screen_draw(
	struct gp_screen *screen, const struct gp_capture *recent, FILE *out);

#endif
