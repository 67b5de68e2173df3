#ifndef GP_CLI_DOCTOR_WORKLOAD_H
#define GP_CLI_DOCTOR_WORKLOAD_H

/* The game that doctor profiles is the command itself, in a child process. */

/* Its value is a workload, a route's index and a folder: "race 0 /tmp/x". */
#define GP_WORKLOAD_OPTION "internal-workload"

/* Files that it leaves in the folder. */
#define GP_WORKLOAD_MESSAGES "messages" /* its standard output and error */
#define GP_WORKLOAD_RESULT "result"

/* Draws the frames of the schedule. */
#define GP_WORKLOAD_SCHEDULE "schedule"
/* Draws one scene as fast as it can, with milliseconds a frame as result. */
#define GP_WORKLOAD_RACE "race"
/*
 * Draws the schedule with Vulkan. In place of a route it takes 0, or 1 more
 * than the minor number of a DRM node. Its result is why it cannot, if so.
 */
#define GP_WORKLOAD_VULKAN "vulkan"

/* Returns the exit status. */
int gp_workload_run(const char *request);

#endif
