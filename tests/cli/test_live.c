/* start, stop, mark and top. Other games may be running, so each is named. */
#include <criterion/criterion.h>
#include <json-c/json.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/game.h"
#include "counters/util/clock.h"
#include "tests/support/outcome.h"
#include "tests/support/table.h"

#define UNRULY BUILD_DIR "/tests/shim/unruly"

static struct run ask(
	const struct run *game, const char *command, const char *argument) {
	return run((struct launch){.argv = LIST(GPUPROF, command, "--pid",
					   format("%d", game->pid), argument)});
}

/* Its name is this test's own. */
static struct run start_game(const char *setting) {
	char *name = format("%s/game%d", scratch(), getpid());
	cr_assert(file_exists(name) || symlink(GAME("triangles"), name) == 0);
	struct run game = run_start(
		(struct launch){.argv = LIST(name, "glx", "1000000", "3"),
			.env = LIST(setting),
			.preload = SHIM});
	await_text("/proc/net/unix", format("/%d/", game.pid));
	return game;
}

static void await_rows(const char *path, size_t more) {
	size_t wanted = occurrences(read_file(path), "\n") + more;
	for (int i = 0; occurrences(read_file(path), "\n") < wanted; i++) {
		cr_assert_lt(i, 6000, "%s stands still", path);
		gp_sleep_ns(10 * GP_NS_PER_MS);
	}
}

static void let_it_draw(void) {
	unlink("waiting");
	await_text("waiting", "");
}

Test(live, only_the_started_stretches_are_logged_with_their_marks) {
	struct run game = run_start((struct launch){
		.argv = LIST(UNRULY, "10", "await-test", "10", "await-test",
			"10", "await-test", "10", "await-test", "10"),
		.env = LIST("GPUPROF_HOLD=1"),
		.preload = SHIM,
	});
	await_text("waiting", "");
	EXPECT_IN(ask(&game, "start", NULL).out, "): logging to ");
	let_it_draw();
	cr_expect_eq(ask(&game, "mark", "the \"boss\" <b>").status, 0);
	let_it_draw();
	EXPECT_IN(ask(&game, "stop", NULL).out, "not logging");
	let_it_draw();
	ask(&game, "start", NULL);
	unlink("waiting");
	run_wait(&game);

	/* Frames 11 to 30, and 41 to 50. */
	struct table log = table_read("log.csv");
	cr_assert_eq(log.rows, 30);
	for (size_t row = 0; row < log.rows; row++) {
		cr_expect_eq(table_number(&log, row, "frame"),
			row + (row < 20 ? 11 : 21));
		const char *cell = table_text(&log, row, "primitives");
		cr_expect(strcmp(cell, "1") == 0 ||
				(row % 20 == 0 && cell[0] == '\0'),
			"row %zu: %s", row, cell);
	}

	struct json_object *frame = NULL, *label = NULL,
			   *sidecar = json_object_from_file("log.json");
	json_pointer_get(sidecar, "/marks/0/frame", &frame);
	json_pointer_get(sidecar, "/marks/0/label", &label);
	cr_expect_eq(json_object_get_int(frame), 21);
	cr_expect_str_eq(json_object_get_string(label), "the \"boss\" <b>");
	cr_expect(strstr(
		run((struct launch){.argv = LIST(GPUPROF, "report", "log.csv")})
			.out,
		"the \"boss\" <b>"));
}

Test(live, no_game_or_several_get_a_clear_message) {
	struct run none = run((struct launch){
		.argv = LIST(GPUPROF, "top", "--pid", "no-such-game")});
	cr_expect(none.status == 2 && strstr(none.err, "no game of yours"));

	struct run one = start_game(NULL), two = start_game(NULL);
	struct run several =
		run((struct launch){.argv = LIST(GPUPROF, "stop", "--pid",
					    format("game%d", getpid()))});
	cr_expect_eq(several.status, 2);
	cr_expect(strstr(several.err, format("(pid %d)", one.pid)) &&
		strstr(several.err, format("(pid %d)", two.pid)));
	run_kill(&one);
	run_kill(&two);
}

Test(live, a_game_with_no_log_can_be_watched_but_not_started) {
	struct run game = start_game("GPUPROF_OUTPUT=none");
	struct run start = ask(&game, "start", NULL),
		   mark = ask(&game, "mark", NULL);
	cr_expect(
		start.status == 2 && strstr(start.err, "GPUPROF_OUTPUT=none"));
	cr_expect(mark.status == 2 && strstr(mark.err, "log file"));
	struct run top = run_start((struct launch){
		.argv = LIST(GPUPROF, "top", "--pid", format("%d", game.pid))});
	await_text(top.out_path, "primitives");
	run_kill(&game);
	run_wait(&top);
	cr_expect(strstr(top.out, "not logging") && strstr(top.out, " fps "),
		"%s", top.out);
	cr_expect(top.status == 0 && strstr(top.err, "has ended"));
}

Test(live, another_program_follows_the_same_rows) {
	struct run game = start_game(NULL);
	struct run followers[] = {
		run_start((struct launch){
			.argv = LIST(GPUPROF, "top", "--csv", "--pid",
				format("%d", game.pid))}),
		run_start((struct launch){
			.argv = LIST(GPUPROF, "top", "--csv", "log.csv")}),
	};
	await_text(followers[0].out_path, "0,1,");
	await_rows("log.csv", 10);
	run_kill(&game);
	run_wait(&followers[0]);
	run_wait(&followers[1]);
	char *log = read_file("log.csv");
	cr_expect_str_eq(followers[1].out, log);
	cr_expect_gt(table_read(followers[0].out_path).rows, 0);
	cr_expect(strstr(log, strchr(followers[0].out, '\n')));
}

Test(live, top_names_the_passes_of_a_game_that_is_not_logging) {
	struct run game = start_game("GPUPROF_HOLD=1");
	struct run top = run_start((struct launch){
		.argv = LIST(GPUPROF, "top", "--pid", format("%d", game.pid))});
	await_text(top.out_path, "\nGPU passes ");
	run_kill(&game);
	run_wait(&top);
	EXPECT_IN(top.out, " ms  window ");
}

Test(live, top_shows_a_logs_last_seconds) {
	char *log = "frame,surface,time_s,frame_ms,cpu_ms,swap_ms,vertices\n";
	double time_s = 0;
	for (int frame = 1; frame <= 400; frame++) {
		/* The last 2 s are 190 frames of 10 ms and one of 105 ms. */
		int ms = frame <= 100 ? 40 : frame == 350 ? 105 : 10;
		time_s += ms / 1000.0;
		log = format(
			"%s%d,1,%f,%d,%d,0,300\n", log, frame, time_s, ms, ms);
	}
	write_file("old.csv", format("%s401,1,7", log));
	struct run top =
		run((struct launch){.argv = LIST(GPUPROF, "top", "old.csv")});
	cr_expect_eq(top.status, 0);
	cr_expect(strstr(top.out, "95.26 fps"), "191 frames in 2.005 s:\n%s",
		top.out);
	cr_expect(
		strstr(top.out, "Last hitch: 105") && strstr(top.out, ": cpu"),
		"%s", top.out);

	write_file("notes.txt", "not a log\n");
	cr_expect_eq(
		run((struct launch){.argv = LIST(GPUPROF, "top", "notes.txt")})
			.status,
		2);
}

Test(live, top_gives_every_row_of_a_long_log) {
	scratch();
	FILE *log = fopen("long.csv", "we");
	fputs("frame,frame_ms\n", log);
	for (int frame = 1; frame <= 300000; frame++) {
		fprintf(log, "%d,10\n", frame);
	}
	fclose(log);
	const char *rows = COMMAND("top", "--csv", "long.csv").out;
	cr_expect_eq(occurrences(rows, "\n"), 300001);
	EXPECT_IN(COMMAND("top", "long.csv").out, "Frame 300000,");
}

Test(live, top_gives_no_rows_of_what_is_no_log) {
	write_file("notes.txt", "not a log\nat all\n");
	write_file("empty.csv", "");
	expect_refusal(COMMAND("top", "--csv", "notes.txt"), "not a log");
	expect_refusal(COMMAND("top", "--csv", "empty.csv"), "no header");
	expect_refusal(
		COMMAND("top", "--csv", "--once", "empty.csv"), "not both");
}

Test(live, top_fits_its_figures_in_80_columns) {
	write_file("log.csv",
		"frame,time_s,frame_ms,runs\n8,1,500,3\n9,1.5,500,3\n");
	write_file("log.json",
		"{\"format_version\": 1, \"gpu\":"
		"\"AMD Radeon Graphics (navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-18-amd64)\"}");
	const char *screen = COMMAND("top", "log.csv").out;
	EXPECT_IN(screen, "Frame 9, at 1.5 s; figures are of the last 1.0 s");
	EXPECT_IN(screen, "AMD Radeon");
}

Test(live, a_request_that_failed_does_not_happen_later) {
	struct run game = start_game(NULL);
	kill(game.pid, SIGSTOP);
	waitpid(game.pid, NULL, WUNTRACED);
	expect_refusal(ask(&game, "stop", NULL), "does not answer");
	kill(game.pid, SIGCONT);
	EXPECT_IN(ask(&game, "mark", "").out, "marked; logging");
	await_text("log.json", "\"label\"");
	EXPECT_IN(read_file("log.json"), "\"label\": \"mark\"");
	run_kill(&game);
}

/* It draws, waits for the test, and then takes the steps. */
static struct run start_waiting_game(const char *step) {
	struct run game = run_start(
		(struct launch){.argv = LIST(UNRULY, "5", "pause", "await-test",
					step, "play-on"),
			.preload = SHIM});
	await_text("waiting", "");
	await_text("/proc/net/unix", format("/%d/", game.pid));
	return game;
}

Test(live, a_game_that_does_not_draw_has_room_for_follower_after_follower) {
	struct run game = start_waiting_game("1");
	for (int i = 0; i < 5; i++) {
		struct run top = ask(&game, "top", "--once");
		cr_expect_eq(top.status, 0, "%s", top.err);
		/* After a few seconds, the same wait is called a freeze. */
		cr_expect(strstr(top.out, "running, but no frame has come") ||
				strstr(top.out, "frozen for"),
			"%s", top.out);
	}
	run_kill(&game);
}

Test(live, followers_outlast_a_game_closing_its_descriptors) {
	struct run game = start_waiting_game("replace-descriptors");
	struct run followers[] = {
		run_start((struct launch){
			.argv = LIST(GPUPROF, "top", "--csv", "--pid",
				format("%d", game.pid))}),
		run_start((struct launch){
			.argv = LIST(GPUPROF, "top", "--csv", "log.csv")}),
	};
	await_text(followers[0].out_path, "frame_ms");
	await_text(followers[1].out_path, "frame_ms");
	unlink("waiting");
	for (size_t i = 0; i < 2; i++) {
		await_rows(followers[i].out_path, 300);
		cr_expect_eq(occurrences(read_file(followers[i].out_path),
				     "frame_ms"),
			1);
	}
	run_kill(&game);
	run_wait(&followers[0]);
	run_wait(&followers[1]);
	cr_expect_eq(followers[0].status, 0);
}

static bool has_own_modes(int terminal) {
	struct termios modes;
	cr_assert_eq(tcgetattr(terminal, &modes), 0);
	return !(modes.c_lflag & ECHO);
}

Test(live, top_restores_the_terminal_after_any_signal) {
	struct run game = start_game(NULL);
	await_text("log.csv", "\n2,");
	int signals[] = {
		SIGHUP, SIGQUIT, SIGUSR1, SIGALRM, SIGPIPE, SIGTERM, SIGRTMIN};
	enum {
		COUNT = sizeof(signals) / sizeof(*signals)
	};
	int screens[COUNT];
	pid_t tops[COUNT];
	for (size_t i = 0; i < COUNT; i++) {
		tops[i] = forkpty(&screens[i], NULL, NULL, NULL);
		if (tops[i] == 0) {
			signal(signals[i], SIG_DFL);
			setrlimit(RLIMIT_CORE, &(struct rlimit){0});
			execl(GPUPROF, GPUPROF, "top", "log.csv", NULL);
			_exit(127);
		}
	}
	for (size_t i = 0; i < COUNT; i++) {
		char shown[65536] = "";
		size_t length = 0;
		bool sent = false;
		for (ssize_t got; (got = read(screens[i], shown + length,
					   sizeof(shown) - 1 - length)) > 0;) {
			length += (size_t)got;
			if (!sent && strstr(shown, "q quits")) {
				cr_expect(has_own_modes(screens[i]));
				sent = kill(tops[i], signals[i]) == 0;
			}
		}
		int status = 0;
		waitpid(tops[i], &status, 0);
		cr_expect_eq(
			status & 0x7f, signals[i] == SIGTERM ? 0 : signals[i]);
		cr_expect_not(
			has_own_modes(screens[i]), "signal %d", signals[i]);
		cr_expect(strstr(shown, "\033[?25h\033[?1049l"), "signal %d",
			signals[i]);
	}
	run_kill(&game);
}

static void tmux(const char *const *argv) {
	const char *words[16] = {
		"tmux", "-u", "-f", "/dev/null", "-S", "tmux.socket"};
	for (size_t i = 0; argv[i]; i++) {
		words[6 + i] = argv[i];
	}
	cr_assert_eq(run((struct launch){.argv = words}).status, 0);
}

static bool screen_shows(const char *text) {
	for (int i = 0; i < 300; i++) {
		tmux(LIST("capture-pane", ";", "save-buffer", "screen.txt"));
		if (strstr(read_file("screen.txt"), text)) {
			return true;
		}
		gp_sleep_ns(100 * GP_NS_PER_MS);
	}
	return false;
}

Test(live, top_runs_in_a_terminal_until_q) {
	struct run game = start_game(NULL);
	tmux(LIST("new-session", "-d", "-x", "80", "-y", "24",
		format("stty -a >before; " GPUPROF " top -p %d; status=$?;"
		       "stty -a >after; echo status $status; sleep 60",
			game.pid)));
	cr_expect(screen_shows("Limited by"));
	cr_expect(screen_shows("q quits"));
	tmux(LIST("send-keys", "q"));
	cr_expect(screen_shows("status 0"));
	cr_expect_str_eq(read_file("after"), read_file("before"));
	tmux(LIST("kill-server"));
	run_kill(&game);
}

Test(live, another_user_is_refused) {
	if (geteuid() != 0) {
		cr_skip_test("only root can become another user");
	}
	struct run game = start_game(NULL);
	struct gp_game found;
	cr_assert(gp_game_find(&found, format("%d", game.pid)));
	pid_t stranger = fork();
	if (stranger == 0) {
		struct sockaddr_un address;
		socklen_t length =
			gp_control_address(&address, found.socket_name);
		struct gp_control_request request = {GP_CONTROL_STOP};
		struct gp_control_reply reply;
		int fd = setuid(65534) == 0 ? socket(AF_UNIX, SOCK_SEQPACKET, 0)
					    : -1;
		bool connected =
			connect(fd, (struct sockaddr *)&address, length) == 0;
		send(fd, &request, sizeof(request), MSG_NOSIGNAL);
		_exit(connected && recv(fd, &reply, sizeof(reply), 0) <= 0 ? 0
									   : 1);
	}
	int status = -1;
	waitpid(stranger, &status, 0);
	cr_expect_eq(status, 0);
	cr_expect(strstr(ask(&game, "mark", NULL).out, "marked; logging"));
	run_kill(&game);
}
