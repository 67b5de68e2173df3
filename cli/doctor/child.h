#ifndef GP_CLI_DOCTOR_CHILD_H
#define GP_CLI_DOCTOR_CHILD_H

#include "cli/common/capture/capture.h"
#include "cli/common/json.h"
#include "cli/common/launch.h"
#include "counters/source.h"

/* Runs doctor's workloads. One that the user interrupts ends the command. */
struct gp_runner {
	struct gp_launch *launch;
	size_t route; /* the index of the context's route */
	/* An array of what the children printed, each line once. */
	struct json_object *messages;
};

/* The schedule's log. NULL, with the reason among the messages, on failure. */
struct gp_capture *gp_runner_log_schedule(
	const struct gp_runner *runner, const char *counters, bool synced);

/* The same with Vulkan. If this machine has none, `absence` says why. */
struct gp_capture *gp_runner_log_vulkan(
	struct gp_runner runner, const char *node, struct gp_status *absence);

/* Milliseconds a frame, or NaN. With NULL `counters`, there is no shim. */
double gp_runner_race(const struct gp_runner *runner, const char *counters);

#endif
