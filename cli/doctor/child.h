#ifndef GP_CLI_DOCTOR_CHILD_H
#define GP_CLI_DOCTOR_CHILD_H

#include "cli/common/capture/capture.h"
#include "cli/common/json.h"
#include "cli/common/launch.h"
#include "cli/common/progress.h"
#include "cli/doctor/schedule.h"
#include "cli/doctor/workload.h"
#include "counters/source.h"

/* Runs doctor's workloads. One that the user interrupts ends the command. */
struct gp_runner {
	struct gp_launch *launch;
	long places[GP_API_COUNT]; /* as GP_WORKLOAD_OPTION takes them */
	/* An array of what the children printed, each line once. */
	struct json_object *messages;
	struct gp_progress progress;
	uint64_t jobs_done;
};

struct gp_job {
	enum gp_api api;
	enum gp_mode mode;
	const char *counters; /* NULL: no shim */
};

/* What one run of the schedule left. */
struct gp_trial {
	/* With columns for its tables. NULL on failure: see the messages. */
	struct gp_capture *log;
	struct json_object *sidecar; /* may be NULL */
	struct gp_status absence; /* empty unless this machine lacks the API */
};

struct gp_trial gp_runner_log(struct gp_runner *runner, struct gp_job job);
void gp_trial_finish(struct gp_trial *trial);

/* False if it failed. */
bool gp_runner_race(
	struct gp_runner *runner, struct gp_job job, struct gp_race *race);

#endif
