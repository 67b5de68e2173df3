#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void excuse(struct gp_finding *finding, const char *absence) {
	finding->verdict = GP_VERDICT_UNAVAILABLE;
	gp_status_set(&finding->reason, "%s", absence);
}

static void excuse_for_lack(struct gp_finding *finding, const char *name) {
	finding->verdict = GP_VERDICT_UNAVAILABLE;
	gp_status_set(&finding->reason, "this GPU or driver lacks %s",
		name == finding->check.counter ? "it" : name);
}

static void explain_absence(struct gp_finding *finding,
	struct gp_catalogue *catalogue, const char *name) {
	const struct gp_probe *owner = gp_catalogue_owner(catalogue, name);
	if (owner && !owner->source) {
		excuse(finding, owner->status.text);
	} else {
		excuse_for_lack(finding, name);
	}
	if (!finding->source && owner) {
		finding->source = owner->impl->name;
	}
}

/* Whether GL has the check's counters on this machine. */
static bool find_counters(
	struct gp_finding *finding, struct gp_machine *machine) {
	struct gp_check *check = &finding->check;
	struct gp_catalogue *catalogue = machine->catalogue;
	const struct gp_counter *counter =
		gp_catalogue_find(catalogue, check->counter);
	if (!counter) {
		explain_absence(finding, catalogue, check->counter);
		return false;
	}
	finding->source = counter->source->impl->name;
	if (check->whole && !gp_catalogue_find(catalogue, check->whole)) {
		explain_absence(finding, catalogue, check->whole);
		return false;
	}
	if (check->in_tiles) {
		convert_to_tiles(check, machine);
	}
	return true;
}

void gp_exam_init(struct gp_exam *exam, struct gp_machine *machine) {
	*exam = (struct gp_exam){
		.findings = gp_alloc(gp_check_count, sizeof(*exam->findings)),
		.counters = gp_format("default"),
	};
	for (size_t i = 0; i < gp_check_count; i++) {
		const struct gp_check *check = &gp_checks[i];
		exam->findings[i] = (struct gp_finding){
			.check = *check,
			.source = check->source,
			.verdict = GP_VERDICT_FAIL,
			.measured = NAN,
			.reason.text = "the workload left no log",
		};
		bool is_wanted = check->api == GP_API_GL && !check->source &&
			find_counters(&exam->findings[i], machine);
		if (is_wanted) {
			gp_append(&exam->counters, ",%s", check->counter);
		}
	}
}

void gp_exam_finish(struct gp_exam *exam) {
	free(exam->findings);
	free(exam->counters);
}

static void judge(struct gp_finding *finding, double measured) {
	const struct gp_check *check = &finding->check;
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

static bool awaits_log(
	const struct gp_finding *finding, enum gp_api api, enum gp_mode mode) {
	return finding->verdict != GP_VERDICT_UNAVAILABLE &&
		finding->check.measure != GP_MEASURE_GIVEN &&
		finding->check.api == api && finding->check.mode == mode;
}

bool gp_exam_needs(
	const struct gp_exam *exam, enum gp_api api, enum gp_mode mode) {
	bool needed = false;
	for (size_t i = 0; i < gp_check_count; i++) {
		needed |= awaits_log(&exam->findings[i], api, mode);
	}
	return needed;
}

void gp_exam_judge(struct gp_exam *exam, enum gp_api api, enum gp_mode mode,
	const struct gp_capture *log) {
	for (size_t i = 0; i < gp_check_count; i++) {
		struct gp_finding *finding = &exam->findings[i];
		const struct gp_check *check = &finding->check;
		if (!awaits_log(finding, api, mode)) {
			continue;
		}
		/* Only GL's counters were looked for beforehand. */
		const char *needed =
			check->source ? check->whole : check->counter;
		bool is_promised = api == GP_API_GL && !check->source;
		if (needed && !is_promised && !gp_capture_find(log, needed)) {
			excuse_for_lack(finding, needed);
		} else {
			judge(finding, gp_check_measure(check, log));
		}
	}
}

void gp_exam_give(struct gp_exam *exam, enum gp_api api, enum gp_mode mode,
	const char *counter, double measured, const char *absence) {
	for (size_t i = 0; i < gp_check_count; i++) {
		struct gp_finding *finding = &exam->findings[i];
		const struct gp_check *check = &finding->check;
		if (check->api != api || check->mode != mode ||
			strcmp(check->counter, counter) != 0) {
			continue;
		}
		if (absence) {
			excuse(finding, absence);
		} else {
			judge(finding, measured);
		}
	}
}

void gp_exam_excuse(
	struct gp_exam *exam, enum gp_api api, const char *absence) {
	for (size_t i = 0; i < gp_check_count; i++) {
		if (exam->findings[i].check.api == api) {
			excuse(&exam->findings[i], absence);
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
