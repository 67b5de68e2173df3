#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/offscreen/offscreen.h"
#include "cli/doctor/diagnosis.h"
#include "cli/info/describe.h"
#include "counters/util/log.h"

#define SCHEDULE_RUNS 3

/* The machine is closed again, because some counters have one user at a time.
 */
static bool survey(
	struct gp_diagnosis *diagnosis, const char *node, size_t *route) {
	struct gp_machine machine;
	const char *failure = gp_description_gl_failure(diagnosis->machine);
	/* A node that was asked for and cannot be used is an error. */
	if (failure && !node ? !gp_machine_open_without_gl(&machine, failure)
			     : !gp_machine_open(&machine, node)) {
		return false;
	}
	gp_exam_init(&diagnosis->exam, &machine);
	const struct gp_offscreen *context = machine.context;
	if (machine.context) {
		diagnosis->gpu = gp_format("%s, %s", context->gl.renderer,
			context->gl.version_text);
		diagnosis->software = context->gl.driver.software;
		*route = context->route.index;
	} else {
		gp_exam_judge_vulkan(&diagnosis->exam, NULL,
			"checks are made only after GL's, and there is no GL context");
		gp_log("no GL context, so nothing can be checked: %s",
			machine.gl_failure.text);
	}
	gp_machine_close(&machine);
	return true;
}

static struct gp_capture *examine(
	struct gp_exam *exam, const struct gp_runner *runner, bool synced) {
	struct gp_capture *log =
		gp_runner_log_schedule(runner, exam->counters, synced);
	if (log) {
		gp_exam_judge(exam, log, synced);
	}
	return log;
}

static void examine_vulkan(struct gp_exam *exam, const struct gp_runner *runner,
	const char *node) {
	struct gp_status absence;
	struct gp_capture *log = gp_runner_log_vulkan(*runner, node, &absence);
	gp_exam_judge_vulkan(exam, log, absence.text);
	gp_capture_destroy(log);
}

static bool run_workloads(struct gp_diagnosis *diagnosis, const char *node,
	size_t route, bool with_costs) {
	struct gp_launch launch;
	if (!gp_launch_init(&launch) || !gp_launch_make_folder(&launch)) {
		gp_launch_finish(&launch);
		return false;
	}
	struct gp_runner runner = {&launch, route, diagnosis->messages};
	struct gp_progress progress = gp_progress_start("checking",
		SCHEDULE_RUNS +
			(with_costs ? GP_COST_SETTINGS * GP_COST_ROUNDS : 0));
	diagnosis->free_log = examine(&diagnosis->exam, &runner, false);
	gp_progress_update(&progress, 1);
	diagnosis->synced_log = examine(&diagnosis->exam, &runner, true);
	gp_progress_update(&progress, 2);
	examine_vulkan(&diagnosis->exam, &runner, node);
	gp_progress_update(&progress, SCHEDULE_RUNS);
	diagnosis->has_costs = with_costs && diagnosis->free_log;
	if (diagnosis->has_costs) {
		gp_cost_measure(
			diagnosis->costs, &runner, &progress, SCHEDULE_RUNS);
	}
	gp_progress_clear(&progress);
	gp_launch_finish(&launch);
	return true;
}

bool gp_diagnosis_init(
	struct gp_diagnosis *diagnosis, const char *node, bool with_costs) {
	*diagnosis = (struct gp_diagnosis){
		.machine = gp_describe_machine(node),
		.messages = json_object_new_array(),
	};
	size_t route = 0;
	if (!survey(diagnosis, node, &route) ||
		(diagnosis->gpu &&
			!run_workloads(diagnosis, node, route, with_costs))) {
		gp_diagnosis_finish(diagnosis);
		return false;
	}
	return true;
}

void gp_diagnosis_finish(struct gp_diagnosis *diagnosis) {
	json_object_put(diagnosis->machine);
	json_object_put(diagnosis->messages);
	free(diagnosis->gpu);
	gp_exam_finish(&diagnosis->exam);
	gp_capture_destroy(diagnosis->free_log);
	gp_capture_destroy(diagnosis->synced_log);
}

bool gp_diagnosis_passed(const struct gp_diagnosis *diagnosis) {
	return gp_exam_count(&diagnosis->exam, GP_VERDICT_PASS) > 0 &&
		gp_exam_count(&diagnosis->exam, GP_VERDICT_FAIL) == 0;
}
