#ifndef GP_SHIM_RECORD_LOGGER_H
#define GP_SHIM_RECORD_LOGGER_H

#include "shim/record/settings.h"
#include "shim/record/sidecar.h"
#include "shim/record/sink.h"
#include "shim/record/table.h"

/* The sink that decides which frames are logged, and keeps log and sidecar. */
struct gp_logger;

struct gp_logger *gp_logger_create(const struct gp_plan *plan,
	const struct gp_settings *settings, const struct gp_log_origin *origin);
struct gp_sink *gp_logger_sink(struct gp_logger *logger);

/* Before the writer starts, and once for each kind. NULL is ignored. */
void gp_logger_add_table(struct gp_logger *logger, struct gp_table *table);

/* The rest run on the writer thread. A text is NULL, or the reason why not. */
const char *gp_logger_start(struct gp_logger *logger);
void gp_logger_stop(struct gp_logger *logger);
const char *gp_logger_mark(struct gp_logger *logger, const char *label);

enum gp_log_state {
	GP_LOG_NONE, /* there is none, or it is full or has failed */
	GP_LOG_HELD,
	GP_LOG_RECORDING,
};

enum gp_log_state gp_logger_state(const struct gp_logger *logger);
size_t gp_logger_mark_count(const struct gp_logger *logger);
bool gp_logger_is_logging(const struct gp_logger *logger);

/* Empty unless the log is a file. */
const char *gp_logger_path(const struct gp_logger *logger);

#endif
