/* Stacks of a running game, whose source says what they must be. */
#include <errno.h>
#include <linux/capability.h>
#include <pthread.h>
#include <seccomp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/stacks/recorder.h"
#include "cli/stacks/running.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/stacks/spin.h"
#include "tests/support/outcome.h"
#include "tests/support/table.h"

#define HERE BUILD_DIR "/tests/stacks"
#define STRIPPED HERE "/stack-game-stripped"
#define NAMED HERE "/stack-game"
#define RUN GPUPROF, "run", "-o", "x.csv"
#define SECRET "tr0ub4dor-and-3"

/* Root gives up what would let it see more than a user can. */
static void be_a_user(void) {
	static const int powers[] = {
		CAP_PERFMON, CAP_SYS_ADMIN, CAP_SYS_PTRACE, CAP_IPC_LOCK};
	for (size_t i = 0; i < GP_LENGTH(powers); i++) {
		prctl(PR_CAPBSET_DROP, (long)powers[i], 0L, 0L, 0L);
	}
	struct gp_running running;
	if (SANITIZED || !gp_running_open(&running, gettid())) {
		cr_skip_test(
			"no perf events, or a sanitizer's calls in each stack");
	}
	gp_running_close(&running);
	setenv("HOME", scratch(), 1);
	setenv("SECRET", SECRET, 1);
	setenv("PLUGIN", HERE "/libstack-plugin.so", 1);
}

TestSuite(sampling, .init = be_a_user);

static struct run play(const char *const *argv) {
	struct run ran = run((struct launch){argv});
	cr_assert_eq(ran.status, 0, "%s", ran.err);
	return ran;
}

static const char *folded(const char *symbols) {
	return COMMAND("export", "--to", "folded", "-o", "-", "--symbols",
		symbols, "x.csv")
		.out;
}

static struct json_object *report(const char *symbols) {
	return json_of(
		COMMAND("report", "--json", "--symbols", symbols, "x.csv"));
}

static int frame_of(struct run ran, const char *step) {
	const char *line = strstr(ran.out, format("%s ", step));
	cr_assert(line, "%s", ran.out);
	return atoi(line + strlen(step));
}

/* The culprits of the frame in which the game took that step. */
static struct json_object *culprits_of(
	struct json_object *root, struct run ran, const char *step) {
	int frame = frame_of(ran, step);
	for (size_t i = 0; i < length_at(root, "/hitches"); i++) {
		if (number_at(root, format("/hitches/%zu/frame", i)) == frame) {
			return json_at(
				root, format("/hitches/%zu/culprits", i));
		}
	}
	cr_assert_fail("%s made no hitch in frame %d", step, frame);
	return NULL;
}

/* What the C library does on the way varies, so `library` is only its start. */
static const struct {
	const char *step, *chain, *library, *culprit;
} answers[] = {
	{"spin", "think;find_path ", "", "in find_path, from think"},
	{"malloc", "allocate;malloc", "", NULL},
	{"dlopen", "load_plugin;dlopen;", ";start_plugin ", "in start_plugin"},
	{"sleep", "doze;usleep;", "nanosleep", "asleep in usleep ("},
	{"poll", "await_input;poll;", "poll]", "blocked in poll"},
	{"epoll", "await_network;epoll_wait;", "[epoll_", "in epoll_wait"},
	{"mutex", "take_lock;pthread_mutex_lock;", "[futex]",
		"blocked in pthread_mutex_lock (futex), from take_lock"},
	{"child", "save_game;wait", "[wait", "waiting for a child process"},
	{"file", "stream_level;read;", "[read dun\"geon,?<b>.pak]",
		"blocked reading dun\"geon,?<b>.pak, from stream_level"},
	{"file", "stream_level;open", "[openat dun\"geon,?<b>.pak]",
		"blocked opening dun\"geon,?<b>.pak, from stream_level"},
	{"fault", "touch_page;[page fault] ", "",
		"blocked in a page fault, from touch_page"},
};

#define ALL_STEPS \
	"spin", "malloc", "dlopen", "sleep", "poll", "epoll", "mutex", \
		"child", "file", "fault"

static void expect_answers(struct run ran, const char *symbols) {
	const char *stacks = folded(symbols);
	struct json_object *root = report(symbols);
	for (size_t i = 0; i < GP_LENGTH(answers); i++) {
		if (strcmp(answers[i].step, "fault") == 0 &&
			strstr(ran.out, "no userfaultfd")) {
			continue;
		}
		EXPECT_IN(stacks, format(";main;play;%s", answers[i].chain));
		EXPECT_IN(stacks, answers[i].library);
		if (answers[i].culprit) {
			struct json_object *found =
				culprits_of(root, ran, answers[i].step);
			size_t count = json_object_array_length(found);
			char *texts = "";
			for (size_t j = 0; j < count; j++) {
				texts = format("%s%s\n", texts,
					text_at(found, format("/%zu/text", j)));
			}
			EXPECT_IN(texts, answers[i].culprit);
		}
	}
	struct json_object *spin = culprits_of(root, ran, "spin");
	/* Samples also fall on the time that a virtual machine's host takes. */
	struct table log = table_read("x.csv");
	double most_ms =
		table_number(&log, frame_of(ran, "spin") - 1, "frame_ms");
	cr_expect_geq(number_at(spin, "/0/ms"), HITCH_MS * 2 / 3.0);
	cr_expect_leq(number_at(spin, "/0/ms"), most_ms + HITCH_MS / 10.0);
	cr_expect_not(json_object_get_boolean(json_at(spin, "/0/cut")));
}

Test(sampling, a_stripped_game_behind_a_script_gives_each_exact_chain) {
	struct run ran = play(
		LIST(RUN, "sh", "-c", "\"$@\"; :", "sh", STRIPPED, ALL_STEPS));
	expect_answers(ran, NAMED);
	cr_expect(strstr(read_file("x.stacks"), "find_path") == NULL);
	EXPECT_IN(ran.err, "stack-game-stripped+0x");

	/* Another build has functions at these addresses too. */
	struct run wrong = COMMAND("export", "--to", "folded", "-o", "-",
		"--symbols", HERE "/stack-game-fp", "x.csv");
	EXPECT_IN(wrong.err, "no file with the build id");
	EXPECT_IN(wrong.out, "stack-game-stripped+0x");
	cr_expect(strstr(wrong.out, ";play;") == NULL);
}

/* scripts/test-cross builds these. */
Test(sampling, a_32_bit_game_gives_the_same_chains) {
	const char *build = getenv("I386_BUILD");
	if (!build) {
		cr_skip_test("I386_BUILD is not set");
	}
	const char *folder = format("%s/tests/stacks", build);
	setenv("PLUGIN", format("%s/libstack-plugin.so", folder), 1);
	struct run ran = play(LIST(RUN, "env",
		format("LD_PRELOAD=%s/shim/libgpuprof.so", build),
		"/usr/i686-linux-gnu/lib/ld-linux.so.2", "--library-path",
		"/usr/i686-linux-gnu/lib",
		format("%s/stack-game-stripped", folder), ALL_STEPS));
	expect_answers(ran, folder);
}

Test(sampling, a_second_thread_that_takes_over_is_followed_in_a_sandbox) {
	if (run((struct launch){LIST("bwrap", "--dev-bind", "/", "/",
			"--unshare-pid", "--unshare-user", "true")})
			.status != 0) {
		cr_skip_test("bubblewrap cannot make a sandbox");
	}
	struct run ran =
		play(LIST(RUN, "bwrap", "--dev-bind", "/", "/", "--unshare-pid",
			"--unshare-user", NAMED, "thread", "60", "spin"));
	cr_expect_str_eq(
		text_at(culprits_of(report(NAMED), ran, "spin"), "/0/text"),
		"in find_path, from think");
}

static double sampled_in_brief_step_us(void) {
	play(LIST(RUN, NAMED, "longer", "20", "brief"));
	double us = 0;
	for (const char *at = folded(NAMED); (at = strstr(at, ";be_brief"));) {
		at = strchr(at, ' ');
		us += atof(at);
	}
	remove("x.stacks");
	return us;
}

/*
 * A busy machine hides a hitch this short, so the frame's stacks are read. A
 * virtual machine's host can take as long as the step, so the median counts.
 */
Test(sampling, a_short_culprit_at_the_start_of_a_frame_is_seen) {
	int right = 0;
	for (int i = 0; i < 3; i++) {
		right += fabs(sampled_in_brief_step_us() - 12000) <=
			2 * GP_RUNNING_PERIOD_US;
	}
	cr_expect_geq(right, 2);
}

Test(sampling, the_game_gets_no_signal_and_no_stop) {
	struct run ran = play(LIST(RUN, NAMED, "signals", "sleeps"));
	struct run unsampled = run((struct launch){
		.argv = LIST(GPUPROF, "run", "-o", "y.csv", "--no-stacks",
			NAMED, "signals"),
		.env = LIST("UNSAMPLED=1"),
	});
	const char *caught = strstr(unsampled.out, "TracerPid:\t0\nSigCgt");
	cr_assert(caught, "%s", unsampled.out);
	EXPECT_IN(ran.out, caught);
	EXPECT_IN(folded(NAMED), ";sleep_often;ppoll");
	cr_expect(file_exists("y.csv") && !file_exists("y.stacks"));
}

Test(sampling, no_secret_and_no_folder_reaches_the_file) {
	play(LIST(RUN, NAMED, "secret", "file"));
	const char *file = read_file("x.stacks");
	EXPECT_IN(file, "keep_secret");
	EXPECT_IN(file, ".pak");
	cr_expect(strchr(file, '/') == NULL, "%s", file);
	COMMAND("report", "--html", "x.html", "x.csv");
	const char *search = "cat x.* | grep -ac " SECRET;
	cr_expect_str_eq(
		run((struct launch){LIST("sh", "-c", search)}).out, "0\n");
}

Test(sampling, stacks_that_cannot_be_followed_are_marked_and_never_guessed) {
	struct run ran = play(LIST(
		RUN, HERE "/stack-game-fp", "spin", "sleep", "large", "jit"));
	const char *stacks = format("\n%s", folded(NAMED));
	EXPECT_IN(stacks, ";main;play;think;find_path ");
	EXPECT_IN(
		stacks, "\n[stack cut short];use_large_frame;think;find_path ");
#ifdef __x86_64__
	EXPECT_IN(stacks, "\n[stack cut short];[generated code] ");
	cr_expect(strstr(stacks, ";run_script;[generated") == NULL);
#endif
	/* /proc does not give a blocked thread's frame pointer. */
	struct json_object *root = report(NAMED);
	struct json_object *sleep = culprits_of(root, ran, "sleep");
	EXPECT_IN(text_at(sleep, "/0/text"), "asleep in ");
	EXPECT_IN(text_at(sleep, "/0/text"), "(stack cut short)");
	cr_expect(strstr(stacks, ";doze;") == NULL ||
		strstr(stacks, "\n[stack cut short];doze;"));
}

Test(sampling, without_perf_events_waits_keep_their_stacks) {
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	seccomp_rule_add(
		filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(perf_event_open), 0);
	cr_assert_eq(seccomp_load(filter), 0);
	struct run ran = play(LIST(RUN, NAMED, "spin", "mutex"));
	cr_expect_eq(occurrences(ran.err, "kernel.perf_event_paranoid=2"), 1);
	struct json_object *root = report(NAMED);
	cr_expect_str_eq(text_at(culprits_of(root, ran, "mutex"), "/0/caller"),
		"take_lock");
	cr_expect_eq(
		json_object_array_length(culprits_of(root, ran, "spin")), 0);
}

Test(sampling, a_game_that_forbids_inspection_plays_on_with_one_message) {
	struct run ran = play(LIST(RUN, NAMED, "private", "sleep"));
	cr_expect_eq(occurrences(ran.err, "may not be inspected"), 1);
	cr_expect(strstr(folded(NAMED), "doze") == NULL);
}

/* The game takes the step `spin` while held, and `sleep` after the start. */
static const char *stacks_after_a_start(const char *option) {
	struct run game = run_start((struct launch){
		.argv = LIST(RUN, option, NAMED, "60", "spin", "await", "30",
			"sleep"),
		.env = LIST("UNSAMPLED=1"),
	});
	await_text(game.out_path, "await");
	cr_expect_not(file_exists("x.stacks"));
	const char *pid = read_file(format(
		"/proc/%d/task/%d/children", (int)game.pid, (int)game.pid));
	cr_assert_eq(COMMAND("start", "-p", format("%d", atoi(pid))).status, 0);
	write_file("go", "");
	run_wait(&game);
	const char *stacks = folded(NAMED);
	EXPECT_IN(stacks, ";doze;");
	return stacks;
}

Test(sampling, a_held_log_has_no_stacks_from_before_its_start) {
	cr_expect(strstr(stacks_after_a_start("--hold"), "think") == NULL);
}

Test(sampling, the_seconds_that_were_kept_come_with_their_stacks) {
	const char *stacks = stacks_after_a_start("--keep=60");
	EXPECT_IN(stacks, ";think;find_path");
}

Test(sampling, stacks_outlive_a_kill_and_move_aside_with_their_log) {
	struct run game = run_start(
		(struct launch){LIST(RUN, NAMED, "spin", "sleep", "freeze")});
	await_text("x.stacks", "doze");
	int child = atoi(read_file(format(
		"/proc/%d/task/%d/children", (int)game.pid, (int)game.pid)));
	cr_assert_gt(child, 0);
	kill(game.pid, SIGKILL);
	kill(child, SIGKILL);
	run_wait(&game);
	EXPECT_IN(COMMAND("report", "--json", "x.csv").out,
		"in find_path, from think");
	game = run_start((struct launch){LIST(RUN, NAMED, "await")});
	await_text("x.1.stacks", "find_path");
	await_text("x.stacks", "usual_work");
	write_file("go", "");
	run_wait(&game);
	cr_expect(strstr(read_file("x.stacks"), "find_path") == NULL);
}

static _Atomic pid_t presenter, game_thread;

static void *present_for_game(void *unused) {
	presenter = gettid();
	pause();
	return NULL;
}

static void *wait_in_game(void *unused) {
	game_thread = gettid();
	sleep(1000);
	return NULL;
}

/* The recorder samples this process, and the test stands for the shim. */
static void record_one_frame(int64_t max_bytes) {
	pthread_t thread;
	pthread_create(&thread, NULL, present_for_game, NULL);
	pthread_create(&thread, NULL, wait_in_game, NULL);
	while (!presenter || !game_thread) {
		gp_sleep_ns(GP_NS_PER_MS);
	}
	FILE *log = fopen("x.csv", "w");
	struct gp_recorder *recorder =
		gp_recorder_create(getpid(), fileno(log), "x.csv");
	int64_t started_ns = gp_now_ns();
	gp_recorder_tell(recorder,
		&(struct gp_thread_notice){
			.started_ns = started_ns,
			.max_bytes = max_bytes,
			.surfaces[1] = 1,
			.presenters[1] = presenter,
			.game = game_thread,
			.measuring = true,
		});
	for (int i = 0; i < 30; i++) {
		gp_sleep_ns(gp_recorder_step(recorder) * GP_NS_PER_MS);
	}
	double ms = gp_ns_to_ms(gp_now_ns() - started_ns);
	fprintf(log,
		"frame,surface,time_s,frame_ms,cpu_ms,swap_ms\n1,1,%.6f,%.3f,0,0\n",
		ms / 1e3, ms);
	fflush(log);
	gp_sleep_ns(GP_NS_PER_MS);
	gp_recorder_destroy(recorder);
}

Test(sampling, a_worker_that_presents_is_not_blamed_for_waiting_for_the_game) {
	record_one_frame(INT64_MAX);
	const char *stacks = read_file("x.stacks");
	EXPECT_IN(stacks, "nanosleep");
	cr_expect(strstr(stacks, "pause") == NULL, "%s", stacks);
}

static size_t size_of(const char *path) {
	return file_exists(path) ? strlen(read_file(path)) : 0;
}

Test(sampling, stacks_that_come_after_the_last_row_keep_to_the_size_limit) {
	record_one_frame(120);
	cr_expect_eq(size_of("x.csv") + size_of("x.stacks"), 120);
	struct run ran = COMMAND("report", "x.csv");
	cr_expect_eq(ran.status, 0);
	cr_expect_str_empty(ran.err);
}

/* The test stands for the recorder, whose pace depends on the machine. */
Test(sampling, the_log_leaves_room_for_its_stacks_under_the_size_limit) {
	struct run game = run_start((struct launch){
		.argv = LIST(RUN, "--no-stacks", "--hold", NAMED, "await"),
		.env = LIST("GPUPROF_MAX_MB=0.03125", "UNSAMPLED=1"),
	});
	await_text("x.json", "program");
	write_file("x.stacks", format("gpuprof-stacks,1\n%*s", 30000 - 17, ""));
	const char *child = read_file(format(
		"/proc/%d/task/%d/children", (int)game.pid, (int)game.pid));
	cr_assert_eq(
		COMMAND("start", "-p", format("%d", atoi(child))).status, 0);
	await_text("x.json", "reached the size limit");
	write_file("go", "");
	run_wait(&game);
	cr_expect_leq(size_of("x.csv") + size_of("x.events.csv") +
			size_of("x.passes.csv"),
		32768 - 30000);
}
