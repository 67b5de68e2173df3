#ifndef GP_CLI_DOCTOR_WORKLOAD_H
#define GP_CLI_DOCTOR_WORKLOAD_H

/* The game that doctor profiles is the command itself, in a child process. */

/*
 * Its value is a workload, an API, a place and a folder: "race gl 0 /tmp/x".
 * The place is the index of GL's route. For Vulkan it is the minor number of a
 * DRM node, or -1 for the first GPU.
 */
#define GP_WORKLOAD_OPTION "internal-workload"

/* Files that it leaves in the folder. */
#define GP_WORKLOAD_MESSAGES "messages" /* its standard output and error */
#define GP_WORKLOAD_RESULT "result"
#define GP_WORKLOAD_ABSENCE "absence" /* why this machine has no Vulkan */

/* Draws the frames of the schedule. */
#define GP_WORKLOAD_SCHEDULE "schedule"
/* Draws as fast as it can. The result is the numbers of a struct gp_race. */
#define GP_WORKLOAD_RACE "race"

struct gp_race {
	double frame_ms; /* of a small scene */
	/* Of heavy frames: those drawn while the GPU was at the one before. */
	double overlap_percent;
};

/* Returns the exit status. */
int gp_workload_run(const char *request);

#endif
