#include <criterion/criterion.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/outcome.h"
#include "tests/support/table.h"

static struct run gpuprof(const char *const *argv) {
	return run(
		(struct launch){.argv = argv, .env = LIST("GPUPROF_OUTPUT")});
}

Test(run, logs_the_chosen_counters_and_sums_up_on_standard_error) {
	struct run ran = gpuprof(LIST(GPUPROF, "run", "-o", "x.csv", "-c",
		"primitives", "--", GAME("triangles"), "glx", "40"));
	cr_expect_eq(ran.status, 0);
	struct table log = table_read("x.csv");
	cr_expect(log.rows == 40 && log.columns == 7);
	cr_expect_eq(table_number(&log, 39, "primitives"), 40);
	cr_expect_str_empty(ran.out);
	cr_expect(strstr(ran.err, "40 frames") && strstr(ran.err, "x.csv"),
		"%s", ran.err);
}

Test(run, each_option_sets_its_variable) {
	cr_expect_str_eq(
		COMMAND("run", "--overlay", "--sync", "--hold", "--delay=1.5",
			"--duration=20", "printenv", "GPUPROF_OVERLAY",
			"GPUPROF_SYNC", "GPUPROF_HOLD", "GPUPROF_DELAY",
			"GPUPROF_DURATION")
			.out,
		"1\n1\n1\n1.5\n20\n");
}

Test(run, the_default_log_stays_where_the_user_is) {
	struct run ran = gpuprof(LIST(GPUPROF, "run", "sh", "-c",
		"mkdir game; cd game; exec " GAME("triangles") " egl 7"));
	glob_t logs;
	cr_assert_eq(glob("gpuprof-triangles-*.csv", 0, NULL, &logs), 0);
	cr_expect(strstr(ran.err, "7 frames"), "%s", ran.err);
}

Test(run, ends_as_the_program_did) {
	cr_expect_eq(
		gpuprof(LIST(GPUPROF, "run", "sh", "-c", "exit 42")).status,
		42);
	/* By the signal itself: a shell's loop stops for that, not for a
	 * status. */
	struct run killed = run_start((struct launch){
		LIST(GPUPROF, "run", "sh", "-c", "kill -USR1 $$")});
	int status = 0;
	waitpid(killed.pid, &status, 0);
	cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGUSR1);
	struct run missing = gpuprof(LIST(GPUPROF, "run", "./no-such-game"));
	cr_expect_eq(missing.status, 127);
	cr_expect_str_eq(missing.err,
		"gpuprof: cannot run ./no-such-game: No such file or directory\n");
}

Test(run, passes_a_signal_on_and_still_sums_up) {
	struct run ran = run_start(
		(struct launch){.argv = LIST(GPUPROF, "run", GAME("triangles"),
					"glx", "100000", "2")});
	await_text("log.csv", "\n10,");
	kill(ran.pid, SIGTERM);
	run_wait(&ran);
	cr_expect_eq(ran.status, 128 + SIGTERM);
	cr_expect(strstr(ran.err, "fps"), "%s", ran.err);
}

Test(run, goes_first_in_ld_preload_and_keeps_the_rest) {
	struct run ran = run((struct launch){
		.argv = LIST(GPUPROF, "run", "printenv", "LD_PRELOAD"),
		.preload = "libm.so.6"});
	cr_expect(strstr(ran.out, SHIM ":") && strstr(ran.out, ":libm.so.6\n"),
		"%s", ran.out);
}

Test(run, says_when_no_frames_were_logged) {
	struct run ran = gpuprof(LIST(GPUPROF, "run", "env", "-u", "LD_PRELOAD",
		GAME("triangles"), "glx", "3"));
	cr_expect_eq(ran.status, 0);
	cr_expect(strstr(ran.err, "logged no frames") &&
		strstr(ran.err, "Vulkan") && strstr(ran.err, "LD_PRELOAD"));
}

Test(run, finds_its_shim_under_a_prefix_with_a_space) {
	run((struct launch){
		.argv = LIST("sh", "-c",
			"mkdir -p 'my apps/cli' 'my apps/shim' && cp " GPUPROF
			" 'my apps/cli' && cp " SHIM " 'my apps/shim'")});
	gpuprof(LIST("my apps/cli/gpuprof", "run", "-o", "x.csv",
		GAME("triangles"), "glx", "3"));
	cr_expect_eq(table_read("x.csv").rows, 3);
}

Test(run, bad_usage_is_named) {
	struct run none = gpuprof(LIST(GPUPROF, "run", "-o", "x.csv"));
	cr_expect(none.status == 2 && strstr(none.err, "no program"));
	struct run option = gpuprof(LIST(GPUPROF, "run", "--fast", "true"));
	cr_expect(option.status == 2 && strstr(option.err, "--fast"));
	struct run delay =
		gpuprof(LIST(GPUPROF, "run", "--delay", "soon", "true"));
	cr_expect(delay.status == 2 && strstr(delay.err, "'soon'"));
	expect_refusal(COMMAND("run", "-o", "-", "true"), "/dev/stdout");
}
