#include <math.h>
#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/doctor/exam.h"
#include "cli/doctor/measure.h"
#include "mali/drivers/drivers.h"

const char *gp_verdict_name(enum gp_verdict verdict) {
	static const char *const names[] = {"pass", "fail", "unavailable"};
	return names[verdict];
}

static void convert_to_tiles(
	struct gp_check *check, const struct gp_machine *machine) {
	struct gp_mali_device device;
	struct gp_status status;
	struct gp_host host = gp_machine_host(machine);
	if (gp_mali_device_find(&device, &host, &status) && device.model) {
		double side = device.model->tile_size;
		check->low /= side * side;
		check->high /= side * side;
	}
}

static void explain_absence(struct gp_finding *finding,
	struct gp_catalogue *catalogue, const char *name) {
	const struct gp_probe *owner = gp_catalogue_owner(catalogue, name);
	finding->verdict = GP_VERDICT_UNAVAILABLE;
	if (owner && !owner->source) {
		gp_status_set(&finding->reason, "%s", owner->status.text);
	} else {
		gp_status_set(&finding->reason, "this GPU or driver lacks %s",
			name == finding->check.counter ? "it" : name);
	}
	if (!finding->source && owner) {
		finding->source = owner->impl->name;
	}
}

static void prepare(struct gp_finding *finding, struct gp_machine *machine) {
	struct gp_check *check = &finding->check;
	struct gp_catalogue *catalogue = machine->catalogue;
	const struct gp_counter *counter =
		gp_catalogue_find(catalogue, check->counter);
	if (!counter) {
		explain_absence(finding, catalogue, check->counter);
		return;
	}
	finding->source = counter->source->impl->name;
	if (check->whole && !gp_catalogue_find(catalogue, check->whole)) {
		explain_absence(finding, catalogue, check->whole);
		return;
	}
	if (!machine->context) {
		finding->verdict = GP_VERDICT_UNAVAILABLE;
		gp_status_set(&finding->reason, "there is no GL context");
		return;
	}
	if (check->in_tiles) {
		convert_to_tiles(check, machine);
	}
	finding->verdict = GP_VERDICT_FAIL;
	gp_status_set(&finding->reason, "the workload left no log");
}

void gp_exam_init(struct gp_exam *exam, struct gp_machine *machine) {
	*exam = (struct gp_exam){
		.findings = gp_alloc(gp_check_count, sizeof(*exam->findings)),
		.counters = gp_format("default"),
	};
	for (size_t i = 0; i < gp_check_count; i++) {
		struct gp_finding *finding = &exam->findings[i];
		*finding = (struct gp_finding){gp_checks[i], .measured = NAN};
		if (finding->check.vulkan) {
			finding->verdict = GP_VERDICT_FAIL;
			gp_status_set(
				&finding->reason, "the workload left no log");
			continue;
		}
		prepare(finding, machine);
		if (finding->verdict != GP_VERDICT_UNAVAILABLE) {
			gp_append(
				&exam->counters, ",%s", finding->check.counter);
		}
	}
}

void gp_exam_finish(struct gp_exam *exam) {
	free(exam->findings);
	free(exam->counters);
}

static void judge(struct gp_finding *finding, const struct gp_capture *log) {
	const struct gp_check *check = &finding->check;
	double measured = gp_check_measure(check, log);
	finding->measured = measured;
	if (isnan(measured)) {
		gp_status_set(&finding->reason, "too few frames have a value");
		if (check->may_be_empty) {
			finding->verdict = GP_VERDICT_UNAVAILABLE;
		}
	} else if (measured < check->low) {
		gp_status_set(&finding->reason, "too low");
	} else if (measured > check->high) {
		gp_status_set(&finding->reason, "too high");
	} else {
		finding->verdict = GP_VERDICT_PASS;
	}
}

void gp_exam_judge(
	struct gp_exam *exam, const struct gp_capture *log, bool synced) {
	for (size_t i = 0; i < gp_check_count; i++) {
		struct gp_finding *finding = &exam->findings[i];
		if (finding->verdict != GP_VERDICT_UNAVAILABLE &&
			!finding->check.vulkan &&
			finding->check.synced == synced) {
			judge(finding, log);
		}
	}
}

void gp_exam_judge_vulkan(struct gp_exam *exam, const struct gp_capture *log,
	const char *absence) {
	for (size_t i = 0; i < gp_check_count; i++) {
		struct gp_finding *finding = &exam->findings[i];
		if (!finding->check.vulkan) {
			continue;
		}
		if (log && gp_capture_find(log, finding->check.counter)) {
			judge(finding, log);
		} else if (log || *absence) {
			finding->verdict = GP_VERDICT_UNAVAILABLE;
			gp_status_set(&finding->reason, "under Vulkan, %s",
				log ? "this GPU or driver lacks it" : absence);
		}
	}
}

size_t gp_exam_count(const struct gp_exam *exam, enum gp_verdict verdict) {
	size_t count = 0;
	for (size_t i = 0; i < gp_check_count; i++) {
		count += exam->findings[i].verdict == verdict;
	}
	return count;
}
