#ifndef GP_SHIM_RECORD_CONTROL_H
#define GP_SHIM_RECORD_CONTROL_H

#include "shim/record/logger.h"

/* The sink that serves 'gpuprof start', 'stop', 'mark', 'overlay' and 'top'. */
struct gp_sink *gp_control_create(const struct gp_plan *plan,
	struct gp_logger *logger, struct gp_settings *settings);

#endif
