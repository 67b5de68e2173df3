#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "cli/common/memory.h"
#include "cli/common/offscreen/offscreen.h"
#include "cli/doctor/diagnosis.h"
#include "cli/doctor/stacks.h"
#include "cli/info/describe.h"
#include "counters/util/log.h"

/* The machine is closed again, since some counters have one user at a time. */
static bool survey(struct gp_diagnosis *diagnosis, const char *node,
	long places[GP_API_COUNT]) {
	struct stat about;
	bool has_node =
		node && stat(node, &about) == 0 && S_ISCHR(about.st_mode);
	places[GP_API_VULKAN] = has_node ? (long)minor(about.st_rdev) : -1;
	const char *failure = gp_description_gl_failure(diagnosis->machine);
	struct gp_machine machine;
	/* Vulkan may yet use a node that GL cannot. */
	bool opened = failure && (has_node || !node)
		? gp_machine_open_without_gl(&machine, failure)
		: gp_machine_open(&machine, node);
	if (!opened) {
		return false;
	}
	gp_exam_init(&diagnosis->exam, &machine);
	if (machine.context) {
		const struct gp_gl *gl = &machine.context->gl;
		struct gp_api_diagnosis *found = &diagnosis->apis[GP_API_GL];
		found->gpu =
			gp_format("%s, %s", gl->renderer, gl->version_text);
		found->driver = gl->driver;
		places[GP_API_GL] = (long)machine.context->route.index;
	} else {
		char *absence = gp_format(
			"there is no GL context: %s", machine.gl_failure.text);
		gp_exam_excuse(&diagnosis->exam, GP_API_GL, absence);
		free(absence);
	}
	gp_machine_close(&machine);
	return true;
}

static const char *sidecar_text(const struct gp_trial *trial, const char *key) {
	const char *text = json_object_get_string(
		json_object_object_get(trial->sidecar, key));
	return text ? text : "";
}

/* Only the workload opens Vulkan, so its sidecar names the GPU. */
static void name_gpu(
	struct gp_api_diagnosis *found, const struct gp_trial *trial) {
	const char *name = sidecar_text(trial, "gpu");
	found->gpu = gp_format("%s, %s", name, sidecar_text(trial, "driver"));
	found->driver = gp_driver_find(sidecar_text(trial, "vendor"), name, 0);
}

static const char *choose_counters(
	const struct gp_exam *exam, enum gp_api api, enum gp_mode mode) {
	if (mode == GP_MODE_PASSES) {
		return "light";
	}
	return api == GP_API_GL ? exam->counters : "default";
}

static void examine(struct gp_diagnosis *diagnosis, struct gp_runner *runner,
	enum gp_api api, bool with_costs) {
	struct gp_api_diagnosis *found = &diagnosis->apis[api];
	struct gp_exam *exam = &diagnosis->exam;
	for (enum gp_mode mode = 0; mode < GP_MODE_COUNT; mode++) {
		if (!gp_exam_needs(exam, api, mode)) {
			continue;
		}
		struct gp_trial *trial = &found->trials[mode];
		*trial = gp_runner_log(runner,
			(struct gp_job){.api = api,
				.mode = mode,
				.counters = choose_counters(exam, api, mode)});
		if (trial->log) {
			gp_exam_judge(exam, api, mode, trial->log);
		} else if (trial->absence.text[0] != '\0' && !found->gpu) {
			gp_exam_excuse(exam, api, trial->absence.text);
		}
		if (trial->sidecar && !found->gpu) {
			name_gpu(found, trial);
		}
	}
	if (!found->trials[GP_MODE_PLAIN].log) {
		return;
	}
	if (with_costs) {
		found->costs = gp_costs_measure(runner, api, exam);
	} else {
		gp_costs_excuse(exam, api, "--no-cost leaves it out");
	}
}

static bool run_workloads(struct gp_diagnosis *diagnosis,
	struct gp_runner *runner, bool with_costs) {
	if (!gp_launch_init(runner->launch) ||
		!gp_launch_make_folder(runner->launch)) {
		gp_launch_finish(runner->launch);
		return false;
	}
	uint64_t jobs = GP_MODE_COUNT + (with_costs ? GP_COST_JOBS_MAX : 0);
	runner->progress = gp_progress_start("checking", GP_API_COUNT * jobs);
	for (enum gp_api api = 0; api < GP_API_COUNT; api++) {
		runner->jobs_done = api * jobs;
		examine(diagnosis, runner, api, with_costs);
	}
	gp_progress_clear(&runner->progress);
	gp_launch_finish(runner->launch);
	return true;
}

/* False if the user named a node, and it was of no use. */
static bool explain_no_gpu(
	const struct gp_diagnosis *diagnosis, const char *node) {
	const char *gl = gp_description_gl_failure(diagnosis->machine);
	const char *vulkan = diagnosis->apis[GP_API_VULKAN]
				     .trials[GP_MODE_PLAIN]
				     .absence.text;
	if (!gl || vulkan[0] == '\0') {
		return true;
	}
	gp_log("%s: %s; %s",
		node ? "cannot use that device"
		     : "neither GL nor Vulkan can be checked",
		gl, vulkan);
	return !node;
}

bool gp_diagnosis_init(
	struct gp_diagnosis *diagnosis, const char *node, bool with_costs) {
	*diagnosis = (struct gp_diagnosis){
		.machine = gp_describe_machine(node),
		.messages = json_object_new_array(),
	};
	struct gp_launch launch;
	struct gp_runner runner = {
		.launch = &launch, .messages = diagnosis->messages};
	bool done = survey(diagnosis, node, runner.places) &&
		run_workloads(diagnosis, &runner, with_costs) &&
		explain_no_gpu(diagnosis, node);
	if (!done) {
		gp_diagnosis_finish(diagnosis);
		return false;
	}
	gp_examine_stacks(&diagnosis->exam);
	return true;
}

void gp_diagnosis_finish(struct gp_diagnosis *diagnosis) {
	json_object_put(diagnosis->machine);
	json_object_put(diagnosis->messages);
	gp_exam_finish(&diagnosis->exam);
	for (enum gp_api api = 0; api < GP_API_COUNT; api++) {
		free(diagnosis->apis[api].gpu);
		for (enum gp_mode mode = 0; mode < GP_MODE_COUNT; mode++) {
			gp_trial_finish(&diagnosis->apis[api].trials[mode]);
		}
	}
}

bool gp_diagnosis_passed(const struct gp_diagnosis *diagnosis) {
	bool drew = false;
	for (enum gp_api api = 0; api < GP_API_COUNT; api++) {
		drew |= diagnosis->apis[api].trials[GP_MODE_PLAIN].log != NULL;
	}
	return drew && gp_exam_count(&diagnosis->exam, GP_VERDICT_FAIL) == 0;
}
