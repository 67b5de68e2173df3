#ifndef GP_CLI_COMMON_CAPTURE_SIDECAR_H
#define GP_CLI_COMMON_CAPTURE_SIDECAR_H

#include "cli/common/capture/capture.h"

/*
 * Adds what the sidecar says, if there is one. A damaged one gets a warning.
 * False, after a message, if the log is in a format newer than ours.
 */
bool gp_capture_load_sidecar(struct gp_capture *capture);

/* As the sidecar of that log has it now. */
struct gp_unended_frame gp_sidecar_read_unended_frame(const char *log);

#endif
