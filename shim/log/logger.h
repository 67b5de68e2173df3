#ifndef GP_SHIM_LOG_LOGGER_H
#define GP_SHIM_LOG_LOGGER_H

#include "shim/log/sidecar.h"
#include "shim/log/sink.h"
#include "shim/settings.h"

/* The sink that decides which frames are logged, and keeps log and sidecar. */
struct gp_logger;

struct gp_logger *gp_logger_create(const struct gp_plan *plan,
	const struct gp_settings *settings, const struct gp_log_origin *origin);
struct gp_sink *gp_logger_sink(struct gp_logger *logger);

#endif
