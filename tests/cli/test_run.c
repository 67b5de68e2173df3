#include <criterion/criterion.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/run/summary.h"
#include "tests/support/outcome.h"
#include "tests/support/table.h"

#define TRIANGLES GAME("triangles")
#define UNRULY BUILD_DIR "/tests/shim/unruly"
#define SCRIPT(text) COMMAND("run", "-o", "x.csv", "sh", "-c", text)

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
	/* By the signal itself, since only that stops a shell's loop. */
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

Test(run, follows_a_game_in_the_background_and_ends_as_it_did) {
	struct run ran = SCRIPT("(sleep 0.3; exec " TRIANGLES " glx 30) &");
	cr_expect_eq(ran.status, 0);
	EXPECT_IN(ran.err, "30 frames");
	ran = SCRIPT("ulimit -c 0; " UNRULY " 9 pause crash &");
	cr_expect_eq(ran.status, 128 + SIGSEGV, "%s", ran.err);
	EXPECT_IN(ran.err, "unruly was ended by signal 11");
}

Test(run, a_script_that_kills_its_game_has_not_failed) {
	struct run ran = SCRIPT(
		UNRULY " 9 play-on & "
		       "until [ -s x.json ]; do sleep 0.1; done; kill $!");
	cr_expect_eq(ran.status, 0, "%s", ran.err);
}

Test(run, passes_a_signal_on_to_a_game_in_the_background) {
	struct run ran = run_start((struct launch){
		.argv = LIST(GPUPROF, "run", "sh", "-c", UNRULY " play-on &")});
	await_text(ran.err_path, "waiting for unruly");
	await_text("log.csv", "\n10,");
	kill(ran.pid, SIGTERM);
	run_wait(&ran);
	EXPECT_IN(ran.err, "fps");
	cr_expect_not(strstr(ran.err, "still running"));
}

static void expect_left_running(const char *pid_file) {
	pid_t pid = (pid_t)strtol(read_file(pid_file), NULL, 10);
	cr_expect(pid > 0 && kill(pid, SIGKILL) == 0);
}

Test(run, does_not_wait_for_leftover_services) {
	EXPECT_IN(SCRIPT("sleep 200 & echo $! >pid; " TRIANGLES " glx 5").err,
		"5 frames");
	expect_left_running("pid");
	EXPECT_IN(
		SCRIPT("sleep 200 & echo $! >pid").err, "it left sleep (pid ");
	expect_left_running("pid");
}

Test(run, follows_a_game_whose_launcher_closes_descriptors) {
	EXPECT_IN(
		COMMAND("run", "bash", "-c",
			"fd=${GPUPROF_NOTIFY#*/}; eval \"exec ${fd%/*}>own.txt\"; " TRIANGLES
			" glx 5")
			.err,
		"5 frames");
	cr_expect_str_empty(read_file("own.txt"));
}

Test(run, follows_a_game_into_a_sandbox) {
	if (run((struct launch){
			.argv = LIST("sh", "-c",
				"mkdir private shared inside; bwrap --dev-bind / / --unshare-net --unshare-pid true")})
			.status != 0) {
		cr_skip_test("this system allows no sandbox");
	}
	const char *sandbox =
		"bwrap --dev-bind / / --unshare-net --unshare-pid "
		"--tmpfs \"$PWD/private\" --bind \"$PWD/shared\" \"$PWD/inside\" " TRIANGLES
		" glx 7";
	struct run ran = run(
		(struct launch){.argv = LIST(GPUPROF, "run", "-o",
					"inside/x.csv", "sh", "-c", sandbox),
			.env = LIST(format("TMPDIR=%s/private", scratch()))});
	EXPECT_IN(ran.err, "7 frames");

	ran = COMMAND("run", "-o", "private/y.csv", "sh", "-c", sandbox);
	EXPECT_IN(ran.err, "7 frames");
	const char *copy = strrchr(ran.err, ' ') + 1;
	cr_expect_eq(
		table_read(format("%.*s", (int)strlen(copy) - 1, copy)).rows,
		7);
}

Test(run, sums_up_each_log_once) {
	const char *told =
		SCRIPT(TRIANGLES " glx 30; " TRIANGLES " glx 20").err;
	cr_expect_eq(occurrences(told, " frames in "), 2);
	const char *first = strstr(told, "30 frames"),
		   *second = strstr(told, "20 frames");
	cr_assert(first && second, "%s", told);
	EXPECT_IN(format("%.*s", (int)(second - first), first), "/x.1.csv;");
	EXPECT_IN(second, "/x.csv;");
}

Test(run, reports_a_log_that_was_deleted_or_cut) {
	struct run ran = run_start((struct launch){
		.argv = LIST(GPUPROF, "run", UNRULY, "20", "await-test", "5")});
	await_text("log.csv", "\n10,");
	await_text("waiting", "");
	unlink("log.csv");
	unlink("waiting");
	run_wait(&ran);
	EXPECT_IN(ran.err, "log.csv was deleted during the run");
	EXPECT_IN(SCRIPT("GPUPROF_MAX_MB=0.003 " TRIANGLES " glx 100").err,
		"cut short: it reached the size limit");
}

Test(run, ends_as_the_game_did_though_the_summary_fails) {
	/* The summary is the first to write to the pipe, and dies of it. */
	struct run ran = run((struct launch){
		.argv = LIST("sh", "-c",
			"{ " GPUPROF
			" run sh -c 'until [ -e closed ]; do sleep 0.1; done; " TRIANGLES
			" glx 5; exit 3' 2>&1; "
			"echo $? >status; } | { exec <&-; touch closed; }")});
	cr_expect_str_eq(read_file("status"), "3\n", "%s", ran.err);
}

/* Adds made-up rows to the log of one real frame. Every 11th is a hitch. */
static struct run sum_up_long_log(int rows) {
	return COMMAND("run", "-o", "x.csv", "-c", "frame_ms", "sh", "-c",
		format(TRIANGLES
			" glx 1; LC_ALL=C awk 'BEGIN { t = 100; for (i = 2; i <= %d; i++) {"
			"ms = i %% 11 ? 10 + i %% 997 / 1000 : 60 + i %% 1009 / 10; t += ms / 1000;"
			"printf \"%%d,1,%%.6f,%%.3f,%%.3f,0.1\\n\", i, t, ms, ms - 0.2 } }' >>x.csv",
			rows));
}

Test(run, a_long_summary_has_the_reports_figures) {
	const char *summary = sum_up_long_log(110000).err;
	EXPECT_IN(summary, "110000 frames");
	EXPECT_IN(summary, "the worst 3 of 10000\n");
	char *report = COMMAND("report", "x.csv").out, *line;
	char *figures = format("%s", strstr(summary, "Frame rate"));
	size_t compared = 0;
	while ((line = strsep(&figures, "\n")) && !strstr(line, "gpuprof:")) {
		if (!strstr(line, "the worst")) {
			EXPECT_IN(report, line);
			compared++;
		}
	}
	cr_expect_geq(compared, 10);
}

static long summary_kib(int rows) {
	FILE *log = fopen("long.csv", "w+e");
	fputs("frame,surface,time_s,frame_ms,cpu_ms\n", log);
	for (int i = 1; i <= rows; i++) {
		fprintf(log, "%d,1,%d,%d.%d,9\n", i, i, i % 11 ? 10 : 90,
			i % 1000);
	}
	rewind(log);
	pid_t child = fork();
	if (child == 0) {
		_exit(!gp_report_summary(log, "long.csv", fopen("out", "we")));
	}
	int status = -1;
	struct rusage usage;
	wait4(child, &status, 0, &usage);
	cr_expect_eq(status, 0);
	fclose(log);
	return usage.ru_maxrss;
}

Test(run, the_summarys_memory_does_not_grow_with_the_log) {
#ifdef __SANITIZE_ADDRESS__
	cr_skip_test("ASan keeps what is freed");
#endif
	scratch();
	/* Each row's frame time alone would take 4,700 KiB more. */
	cr_expect_lt(summary_kib(800000) - summary_kib(200000), 2000);
}

Test(run, names_the_games_own_failure_first) {
	cr_expect_str_eq(SCRIPT("exit 127").err,
		"gpuprof: sh logged no frames: it exited with status 127\n");
	cr_expect_str_eq(SCRIPT("ulimit -c 0; kill -ABRT $$").err,
		"gpuprof: sh logged no frames: it was ended by signal 6 (Aborted)\n");
}

/* libGL's constructor would call our dlsym before a sanitizer has started. */
Test(run, names_what_it_saw_when_no_frames_were_logged, .disabled = SANITIZED) {
	struct run ran = SCRIPT("env -u LD_PRELOAD " TRIANGLES " glx 50 20");
	cr_expect_eq(ran.status, 0);
	EXPECT_IN(ran.err,
		"logged no frames: triangles loaded OpenGL without libgpuprof.so");
	EXPECT_IN(SCRIPT("LD_PRELOAD=$LD_PRELOAD:libGL.so.1 sleep 1").err,
		"sleep loaded OpenGL, but was not seen to swap");
	EXPECT_IN(SCRIPT("LD_PRELOAD=libvulkan.so.1 sleep 1").err,
		"sleep loaded Vulkan without libgpuprof.so");
	EXPECT_IN(SCRIPT("LD_PRELOAD=$LD_PRELOAD:libvulkan.so.1 sleep 1").err,
		"sleep loaded Vulkan, but was not seen to swap");
	EXPECT_IN(COMMAND("run", "/sbin/ldconfig", "--version").err,
		"is linked statically");
	EXPECT_IN(
		SCRIPT("true").err, "nothing that it started was seen to load");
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
