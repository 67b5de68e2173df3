#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/run/watch.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

/* docs/games.md states these. */
#define PATIENCE_NS (3 * GP_NS_PER_S)
#define LOADING_MAX_NS (30 * GP_NS_PER_S)

#define BUSY_TICKS 5
#define LEFTOVER_POLL_MS 100
/* A game that is not our own child ends without a signal. */
#define SAMPLING_MS 1000
#define FIRST_LOOK_NS (20 * GP_NS_PER_MS)
#define SLOWEST_LOOK_NS (5 * GP_NS_PER_S)

static bool asks_to_end(int number) {
	return number == SIGHUP || number == SIGINT || number == SIGQUIT ||
		number == SIGTERM || number == SIGKILL;
}

static void pass_signals_on(struct gp_watch *watch) {
	bool pass_on;
	for (int number; (number = gp_signals_take(&watch->signals,
				  watch->program, &pass_on));) {
		watch->interrupted |= asks_to_end(number);
		if (pass_on && watch->program) {
			kill(watch->program, number);
		}
		for (size_t i = 0; i < watch->roster.count; i++) {
			const struct gp_run_game *game =
				&watch->roster.games[i];
			if (pass_on && !watch->program && !game->ended) {
				kill(game->pid, number);
			}
		}
	}
}

/* A script that ends its background game with 'kill' has not failed. */
static void take_status(struct gp_watch *watch, pid_t pid, int status) {
	bool failed = status != 0 &&
		!(WIFSIGNALED(status) && asks_to_end(WTERMSIG(status)));
	for (size_t i = 0; i < watch->roster.count; i++) {
		const struct gp_run_game *game = &watch->roster.games[i];
		if (game->pid == pid && failed && watch->status == 0) {
			char *end = gp_describe_end(status);
			gp_log("%s %s", game->program, end);
			free(end);
			watch->status = status;
		}
	}
}

/* False if no child is left. */
static bool reap(struct gp_watch *watch) {
	int status;
	pid_t pid;
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid == watch->program) {
			watch->program = 0;
			watch->status = status != 0 ? status : watch->status;
		} else {
			gp_roster_update(&watch->roster);
			take_status(watch, pid, status);
		}
	}
	return pid == 0;
}

/*
 * Returns how many processes may yet turn out to be a game. A service leaves
 * our session and then sleeps, while a game that loads does one or neither.
 */
static size_t look_at_newcomers(struct gp_watch *watch, int64_t now_ns) {
	size_t count;
	struct gp_process_info *newcomers =
		gp_process_descendants(watch->newcomers_since, &count);
	uint64_t cpu_time = 0;
	bool loading = false;
	for (size_t i = 0; i < count; i++) {
		const struct gp_process_info *process = &newcomers[i];
		gp_clue_look_at(&watch->clue, process, false);
		cpu_time += process->cpu_time;
		loading |= process->waits_for_disk ||
			(process->session == getsid(0) &&
				gp_process_libraries(process->pid).gl);
	}
	if (loading || cpu_time >= watch->newcomers_cpu_time + BUSY_TICKS) {
		watch->loading_ns = now_ns;
		watch->newcomers_cpu_time = cpu_time;
	} else if (cpu_time < watch->newcomers_cpu_time) {
		watch->newcomers_cpu_time = cpu_time;
	}
	free(newcomers);
	return count;
}

/* Until a game draws, we look ever less often for why none might. */
static int look_for_clues(struct gp_watch *watch, int64_t now_ns) {
	if (watch->roster.count > 0) {
		return -1;
	}
	if (now_ns >= watch->next_look_ns) {
		look_at_newcomers(watch, now_ns);
		watch->next_look_ns = now_ns + watch->look_period_ns;
		if (watch->look_period_ns < SLOWEST_LOOK_NS) {
			watch->look_period_ns += watch->look_period_ns / 4;
		}
	}
	return (int)gp_ns_to_ms(watch->next_look_ns - now_ns) + 1;
}

/* Once the program has ended. */
static bool is_worth_waiting(
	struct gp_watch *watch, bool has_children, int64_t now_ns) {
	const struct gp_run_game *game = gp_roster_living(&watch->roster);
	if (watch->idle_since_ns == 0 || (game && !watch->interrupted)) {
		watch->idle_since_ns = watch->loading_ns = now_ns;
	}
	if (game && !watch->interrupted) {
		gp_log("waiting for %s (pid %d), which runs in the background",
			game->program, (int)game->pid);
		return true;
	}
	if (watch->interrupted) {
		return game && now_ns - watch->idle_since_ns < PATIENCE_NS;
	}
	return has_children && look_at_newcomers(watch, now_ns) > 0 &&
		now_ns - watch->loading_ns < PATIENCE_NS &&
		now_ns - watch->idle_since_ns < LOADING_MAX_NS;
}

/* Returns how long to poll, in ms, -1 for no limit, or 0 when all is over. */
static int step(struct gp_watch *watch) {
	size_t known = watch->roster.count;
	pass_signals_on(watch);
	gp_roster_update(&watch->roster);
	bool has_children = reap(watch);
	gp_roster_update(&watch->roster);
	if (watch->roster.count > known) {
		watch->newcomers_since = gp_process_clock();
	}
	int64_t now_ns = gp_now_ns();
	if (watch->program) {
		return look_for_clues(watch, now_ns);
	}
	return is_worth_waiting(watch, has_children, now_ns) ? LEFTOVER_POLL_MS
							     : 0;
}

/* Until there is input or the time is up. */
static void sample_and_wait(struct gp_watch *watch, int timeout_ms) {
	struct pollfd inputs[] = {
		{watch->signals.fd, POLLIN},
		{watch->roster.inherited, POLLIN},
		{watch->roster.listener, POLLIN},
	};
	int64_t until_ns = gp_now_ns() +
		(timeout_ms < 0 ? SAMPLING_MS : timeout_ms) * GP_NS_PER_MS;
	int period_ms, ready;
	do {
		period_ms = gp_roster_sample(&watch->roster);
		ready = poll(inputs, GP_LENGTH(inputs),
			period_ms < 0 ? timeout_ms : period_ms);
	} while (ready == 0 && period_ms >= 0 && gp_now_ns() < until_ns);
}

/* We keep a descriptor of each log. */
static void allow_more_files(void) {
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

bool gp_watch_run(struct gp_watch *watch, const struct gp_launch *launch,
	char *const argv[]) {
	/* What a start script leaves behind then stays our descendant. */
	prctl(PR_SET_CHILD_SUBREAPER, 1L);
	watch->newcomers_since = gp_process_clock();
	watch->look_period_ns = FIRST_LOOK_NS;
	watch->program = gp_launch_start(launch, &watch->signals, argv,
		(char *[]){NULL}, &watch->status);
	if (watch->program < 0) {
		return false;
	}
	allow_more_files();
	/* Call stacks that pass 'ulimit -f' must not end us before the game. */
	signal(SIGXFSZ, SIG_IGN);
	for (int timeout_ms; (timeout_ms = step(watch)) != 0;) {
		sample_and_wait(watch, timeout_ms);
	}
	/* A last game may have ended since it was reaped or announced. */
	reap(watch);
	gp_roster_update(&watch->roster);
	gp_roster_stop_sampling(&watch->roster);
	size_t count;
	struct gp_process_info *left =
		gp_process_descendants(watch->newcomers_since, &count);
	if (count > 0) {
		gp_clue_look_at(&watch->clue, &left[0], true);
	}
	free(left);
	return true;
}
