#ifndef GP_CLI_DOCTOR_TABLES_H
#define GP_CLI_DOCTOR_TABLES_H

#include "cli/common/capture/capture.h"
#include "cli/doctor/schedule.h"

/*
 * Gives the log a column for what a report would say of each frame's passes,
 * or of its budget and slow calls, so that these are checked as counters are.
 */
void gp_add_table_columns(
	struct gp_capture *log, enum gp_api api, enum gp_mode mode);

#endif
