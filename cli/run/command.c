#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/command.h"
#include "cli/run/logs.h"
#include "cli/run/watch.h"
#include "counters/name.h"
#include "counters/util/log.h"
#include "counters/util/number.h"

enum setting {
	SETTING_OUTPUT,
	SETTING_COUNTERS,
	SETTING_PASSES,
	SETTING_OVERLAY,
	SETTING_SYNC,
	SETTING_HOLD,
	SETTING_KEEP,
	SETTING_DELAY,
	SETTING_DURATION,
	SETTING_SAVE_SHADERS,
	SETTING_COUNT,
};

static const char *const variables[SETTING_COUNT] = {"GPUPROF_OUTPUT",
	"GPUPROF_COUNTERS", "GPUPROF_PASSES", "GPUPROF_OVERLAY", "GPUPROF_SYNC",
	"GPUPROF_HOLD", "GPUPROF_KEEP", "GPUPROF_DELAY", "GPUPROF_DURATION",
	"GPUPROF_SAVE_SHADERS"};

static const struct option options[] = {
	{"output", required_argument, NULL, 'o'},
	{"counters", required_argument, NULL, 'c'},
	{"passes", required_argument, NULL, SETTING_PASSES},
	{"overlay", no_argument, NULL, SETTING_OVERLAY},
	{"sync", no_argument, NULL, SETTING_SYNC},
	{"hold", no_argument, NULL, SETTING_HOLD},
	{"keep", required_argument, NULL, SETTING_KEEP},
	{"delay", required_argument, NULL, SETTING_DELAY},
	{"duration", required_argument, NULL, SETTING_DURATION},
	{"save-shaders", no_argument, NULL, SETTING_SAVE_SHADERS},
	{"no-stacks", no_argument, NULL, 'S'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static bool is_seconds(const char *text) {
	const char *end = NULL;
	return gp_parse_real(text, &end) >= 0 && end != text && *end == '\0';
}

static bool is_frames(const char *text) {
	size_t digits = strspn(text, "0123456789");
	return digits > 0 && digits <= 9 && text[digits] == '\0';
}

/* Negative if the program is to be run, and else the exit status. */
static int read_options(int argc, char *argv[], bool *takes_stacks) {
	for (int option; (option = getopt_long(argc, argv, "+:o:c:h", options,
				  NULL)) != -1;) {
		switch (option) {
		case 'o':
			if (strcmp(optarg, "-") == 0) {
				return gp_usage_error(&gp_run_command,
					"standard output is the game's; to share it, give -o /dev/stdout");
			}
			setenv(variables[SETTING_OUTPUT], optarg, 1);
			break;
		case 'c':
			setenv(variables[SETTING_COUNTERS], optarg, 1);
			break;
		case SETTING_PASSES:
			if (!is_frames(optarg)) {
				return gp_usage_error(&gp_run_command,
					"'%s' is not a whole number of frames",
					optarg);
			}
			setenv(variables[option], optarg, 1);
			break;
		case SETTING_OVERLAY:
		case SETTING_SYNC:
		case SETTING_HOLD:
		case SETTING_SAVE_SHADERS:
			setenv(variables[option], "1", 1);
			break;
		case SETTING_KEEP:
		case SETTING_DELAY:
		case SETTING_DURATION:
			if (!is_seconds(optarg)) {
				return gp_usage_error(&gp_run_command,
					"'%s' is not a number of seconds",
					optarg);
			}
			setenv(variables[option], optarg, 1);
			break;
		case 'S':
			*takes_stacks = false;
			break;
		default:
			return gp_other_option(&gp_run_command, option, argv);
		}
	}
	return optind < argc
		? -1
		: gp_usage_error(&gp_run_command, "no program given");
}

/* In a child, so that whatever befalls it we still end as the game did. */
static void sum_up(struct gp_watch *watch) {
	/* A Ctrl-C that ended the game is not meant for the summary. */
	for (bool pass_on; gp_signals_take(&watch->signals, 0, &pass_on);) {
	}
	pid_t child = fork();
	if (child == 0) {
		gp_signals_release(&watch->signals);
		for (size_t i = 0; i < watch->roster.count; i++) {
			gp_sum_up_game(&watch->roster.games[i]);
		}
		_exit(EXIT_SUCCESS);
	}
	if (child < 0 || gp_signals_wait(&watch->signals, child) != 0) {
		gp_log("the summary was not finished; 'gpuprof report' reads the log");
	}
}

static int end_as(int status) {
	if (!WIFSIGNALED(status)) {
		return WEXITSTATUS(status);
	}
	/* The game's core dump is the one that matters. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){0});
	signal(WTERMSIG(status), SIG_DFL);
	sigset_t fatal;
	sigemptyset(&fatal);
	sigaddset(&fatal, WTERMSIG(status));
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(WTERMSIG(status));
	return 128 + WTERMSIG(status);
}

static int run(int argc, char *argv[]) {
	bool takes_stacks = true;
	int status = read_options(argc, argv, &takes_stacks);
	if (status >= 0) {
		return status;
	}
	struct gp_launch launch;
	struct gp_watch watch = {0};
	if (!gp_roster_init(&watch.roster) || !gp_launch_init(&launch)) {
		return GP_EXIT_USAGE;
	}
	watch.roster.takes_stacks = takes_stacks;
	/* The default log goes here, wherever a launcher takes the game. */
	char *here = realpath(".", NULL);
	if (here) {
		setenv(variables[SETTING_OUTPUT], here, 0);
	}
	free(here);

	gp_signals_catch(&watch.signals);
	bool started = gp_watch_run(&watch, &launch, argv + optind);
	gp_launch_finish(&launch);
	const char *output = getenv(variables[SETTING_OUTPUT]);
	if (watch.roster.count > 0) {
		sum_up(&watch);
	} else if (started && !(output && gp_name_equals(output, "none"))) {
		gp_explain_silence(argv[optind], watch.status, &watch.clue);
	}
	gp_roster_finish(&watch.roster);
	return end_as(watch.status);
}

const struct gp_command gp_run_command = {
	.name = "run",
	.summary = "Profile a game, and sum up when it ends",
	.help = "usage: gpuprof run [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
		"\n"
		"Runs the program under gpuprof, prints a summary on standard error, and ends\n"
		"as the program did. It also waits for a game that the program leaves running.\n"
		"\n"
		"  -o, --output LOG      a file, a folder, a pipe, or none\n"
		"  -c, --counters LIST   names, globs, presets and name=formula items\n"
		"  --passes N            break every Nth frame into render passes, with\n"
		"                        counters; 0 is never\n"
		"  --overlay             draw the overlay\n"
		"  --hold                log nothing until left Shift+F2 or 'gpuprof start'\n"
		"  --keep SECONDS        the same, but a start first logs the last SECONDS\n"
		"  --delay SECONDS       start logging this long after the launch\n"
		"  --duration SECONDS    stop logging after this long\n"
		"  --save-shaders        save the source of the programs in slow calls\n"
		"  --no-stacks           take no call stacks\n"
		"  --sync                wait for the GPU at each swap, so that whole-GPU\n"
		"                        counters belong to exactly one frame\n",
	.run = run,
};
