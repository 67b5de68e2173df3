/* Judging, on logs of GPUs that no stand-in plays: right ones and wrong ones.
 */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/exam.h"
#include "cli/doctor/measure.h"
#include "tests/support/run.h"

typedef double (*counter_model)(const struct gp_work *work, size_t frame);

/* Each row gets the value of the frame `late` before it. */
static struct gp_capture *log_of(
	const char *counter, counter_model model, size_t late) {
	FILE *file = tmpfile();
	fprintf(file, "frame,surface,time_s,frame_ms,%s\n", counter);
	struct gp_step step;
	for (size_t frame = 1; gp_schedule_step(frame, &step); frame++) {
		gp_schedule_step(frame > late ? frame - late : 1, &step);
		double value = model(&gp_scenes[step.scene], frame);
		fprintf(file, "%zu,1,%zu,5,%s\n", frame, frame,
			isnan(value) ? "" : format("%.0f", value));
	}
	rewind(file);
	return gp_capture_read(file, "log");
}

static const struct gp_check *check_of(const char *counter) {
	const struct gp_check *check = gp_checks;
	while (strcmp(check->counter, counter) != 0) {
		check++;
	}
	return check;
}

static double measure(const char *counter, counter_model model, size_t late) {
	return gp_check_measure(
		check_of(counter), log_of(counter, model, late));
}

/* A 64x64 window, and a 1080p desktop that redraws in some frames. */
static double pixels_on_a_desktop(const struct gp_work *work, size_t frame) {
	return 64 * 64 + work->passes * 512 * 512 +
		(frame % 4 == 0 ? 1920 * 1088 : 0);
}

Test(measure, sees_through_a_compositor) {
	cr_expect_eq(measure("Pixels", pixels_on_a_desktop, 0), 4 * 512 * 512);
	cr_expect_eq(measure("waves", pixels_on_a_desktop, 0), 2);
}

static double vertices(const struct gp_work *work, size_t frame) {
	return 3 * (1 + work->passes + work->mesh_draws * 256);
}

Test(measure, notices_values_in_the_next_row) {
	cr_expect_eq(measure("vertices", vertices, 0), 24579);
	cr_expect_eq(measure("vertices", vertices, 1), 3);
	cr_expect_leq(measure("Pixels", pixels_on_a_desktop, 1), 0);
	cr_expect_lt(measure("waves", pixels_on_a_desktop, 1), 1);
}

static double vertices_wrong_once(const struct gp_work *work, size_t frame) {
	return vertices(work, frame) + (frame == 37);
}

Test(measure, notices_one_wrong_frame_of_an_exact_counter) {
	cr_expect_eq(measure("vertices", vertices_wrong_once, 0), 24580);
}

static enum gp_verdict verdict_on_vertices(counter_model model, size_t late) {
	struct gp_exam exam = {calloc(gp_check_count, sizeof(*exam.findings))};
	for (size_t i = 0; i < gp_check_count; i++) {
		exam.findings[i] = (struct gp_finding){
			*check_of("vertices"), .verdict = GP_VERDICT_FAIL};
	}
	gp_exam_judge(&exam, GP_API_GL, GP_MODE_PLAIN,
		log_of("vertices", model, late));
	return exam.findings[0].verdict;
}

Test(measure, too_many_fail_as_too_few_do) {
	cr_expect_eq(verdict_on_vertices(vertices, 0), GP_VERDICT_PASS);
	cr_expect_eq(verdict_on_vertices(vertices, 1), GP_VERDICT_FAIL);
	cr_expect_eq(
		verdict_on_vertices(vertices_wrong_once, 0), GP_VERDICT_FAIL);
}

static double nearly_absent(const struct gp_work *work, size_t frame) {
	return frame > 25 ? NAN : vertices(work, frame);
}

Test(measure, trusts_no_handful_of_values) {
	cr_expect(isnan(measure("vertices", nearly_absent, 0)));
}
