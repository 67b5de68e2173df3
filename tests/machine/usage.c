#include <criterion/criterion.h>
#include <string.h>

#include "tests/machine/command.h"

static void expect_refused(const char *const *argv, const char *cause) {
	struct run refused = run((struct launch){argv, LIST(NO_OPENCL)});
	cr_expect_eq(refused.status, 2);
	cr_expect(strstr(refused.err, cause), "%s", refused.err);
}

static void expect_refusals(const char *command) {
	expect_refused(LIST(GPUPROF, command, "--frob"), "--frob");
	expect_refused(LIST(GPUPROF, command, "--device"), "needs a value");
	expect_refused(LIST(GPUPROF, command, "--device=missing"),
		"missing is not a GPU");
}

Test(usage, list) {
	expect_refusals("list");
	expect_refused(LIST(GPUPROF, "list", "a.csv", "b.csv"), "quote it");
}

Test(usage, info) {
	expect_refusals("info");
	expect_refused(LIST(GPUPROF, "info", "extra"), "'extra'");
}

Test(usage, doctor) {
	expect_refusals("doctor");
	expect_refused(LIST(GPUPROF, "doctor", "extra"), "'extra'");
}
