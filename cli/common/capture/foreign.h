#ifndef GP_CLI_COMMON_CAPTURE_FOREIGN_H
#define GP_CLI_COMMON_CAPTURE_FOREIGN_H

#include "cli/common/capture/format.h"

/*
 * Holds another tool's log against its own clock: finds whether the rows are
 * samples, and leaves out, with a warning, the rows that cannot be frames and
 * the cells that cannot be readings. Every row must have its time.
 */
void gp_capture_check_foreign(
	struct gp_capture *capture, const struct gp_log_format *format);

#endif
