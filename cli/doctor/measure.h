#ifndef GP_CLI_DOCTOR_MEASURE_H
#define GP_CLI_DOCTOR_MEASURE_H

#include "cli/common/capture/capture.h"
#include "cli/doctor/checks.h"

/* Figures from a log of the schedule. NaN where it has too few values. */

double gp_scene_median(
	const struct gp_capture *log, const char *counter, enum gp_scene scene);

double gp_check_measure(
	const struct gp_check *check, const struct gp_capture *log);

#endif
