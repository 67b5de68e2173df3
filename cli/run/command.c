#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "cli/common/command.h"
#include "cli/common/launch.h"
#include "cli/common/memory.h"
#include "cli/common/path.h"
#include "cli/run/summary.h"
#include "counters/name.h"
#include "util/log.h"
#include "util/number.h"

enum setting {
	SETTING_OUTPUT,
	SETTING_COUNTERS,
	SETTING_OVERLAY,
	SETTING_SYNC,
	SETTING_HOLD,
	SETTING_DELAY,
	SETTING_DURATION,
	SETTING_NOTIFY,
	SETTING_COUNT,
};

static const char *const variables[SETTING_COUNT] = {"GPUPROF_OUTPUT",
	"GPUPROF_COUNTERS", "GPUPROF_OVERLAY", "GPUPROF_SYNC", "GPUPROF_HOLD",
	"GPUPROF_DELAY", "GPUPROF_DURATION", "GPUPROF_NOTIFY"};

static const struct option options[] = {
	{"output", required_argument, NULL, 'o'},
	{"counters", required_argument, NULL, 'c'},
	{"overlay", no_argument, NULL, SETTING_OVERLAY},
	{"sync", no_argument, NULL, SETTING_SYNC},
	{"hold", no_argument, NULL, SETTING_HOLD},
	{"delay", required_argument, NULL, SETTING_DELAY},
	{"duration", required_argument, NULL, SETTING_DURATION},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static bool is_seconds(const char *text) {
	const char *end = NULL;
	return gp_parse_real(text, &end) >= 0 && end != text && *end == '\0';
}

/* Negative if the program is to be run, and else the exit status. */
static int read_options(int argc, char *argv[]) {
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
		case SETTING_OVERLAY:
		case SETTING_SYNC:
		case SETTING_HOLD:
			setenv(variables[option], "1", 1);
			break;
		case SETTING_DELAY:
		case SETTING_DURATION:
			if (!is_seconds(optarg)) {
				return gp_usage_error(&gp_run_command,
					"'%s' is not a number of seconds",
					optarg);
			}
			setenv(variables[option], optarg, 1);
			break;
		default:
			return gp_other_option(&gp_run_command, option, argv);
		}
	}
	return optind < argc
		? -1
		: gp_usage_error(&gp_run_command, "no program given");
}

static void summarise(const char *log) {
	if (!gp_is_regular_file(log) ||
		strncmp(log, "/dev/std", strlen("/dev/std")) == 0) {
		return;
	}
	if (gp_report_summary(log, stderr)) {
		gp_log("the log is %s; 'gpuprof report' says more", log);
	} else {
		gp_log("%s holds no whole frames: the game ended before its second swap, "
		       "or before logging began (--delay, --hold)",
			log);
	}
}

/* The shim lists each log that it opens, with a zero byte after the path. */
static size_t summarise_logs(const char *list_path) {
	FILE *list = fopen(list_path, "re");
	size_t count = 0, size = 0;
	char *log = NULL;
	for (; list && getdelim(&log, &size, '\0', list) > 0; count++) {
		summarise(log);
	}
	free(log);
	if (list) {
		fclose(list);
	}
	return count;
}

static void explain_silence(const char *program) {
	const char *glob = getenv("GPUPROF_PROGRAM");
	if (glob && glob[0] != '\0') {
		gp_log("%s logged no frames: no program that draws matched GPUPROF_PROGRAM=%s",
			program, glob);
		return;
	}
	gp_log("%s logged no frames. Likely causes: it draws with Vulkan or not at all; "
	       "its launcher resets LD_PRELOAD or hands over to a program that was already running; "
	       "it is static, setuid, in a sandbox, or 32-bit with no 32-bit libgpuprof.so installed",
		program);
}

static int end_as(int status) {
	if (!WIFSIGNALED(status)) {
		return WEXITSTATUS(status);
	}
	/* The game's core dump is the one that matters. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){0});
	signal(WTERMSIG(status), SIG_DFL);
	raise(WTERMSIG(status));
	return 128 + WTERMSIG(status);
}

static int run(int argc, char *argv[]) {
	int status = read_options(argc, argv);
	if (status >= 0) {
		return status;
	}
	struct gp_launch launch;
	if (!gp_launch_init(&launch)) {
		return GP_EXIT_USAGE;
	}
	/* The default log goes here, wherever a launcher takes the game. */
	char *here = realpath(".", NULL);
	if (here) {
		setenv(variables[SETTING_OUTPUT], here, 0);
	}
	free(here);
	char *list_path = gp_format("%s/logs", launch.folder);
	FILE *list = fopen(list_path, "we");
	if (list && fclose(list) == 0) {
		setenv(variables[SETTING_NOTIFY], list_path, 1);
	}

	status = gp_launch_run(&launch, argv + optind, (char *[]){NULL});
	const char *output = getenv(variables[SETTING_OUTPUT]);
	bool started = !WIFEXITED(status) ||
		(WEXITSTATUS(status) != 126 && WEXITSTATUS(status) != 127);
	if (summarise_logs(list_path) == 0 && started &&
		!(output && gp_name_equals(output, "none"))) {
		explain_silence(argv[optind]);
	}
	free(list_path);
	gp_launch_finish(&launch);
	return end_as(status);
}

const struct gp_command gp_run_command = {
	.name = "run",
	.summary = "Profile a game, and sum up when it ends",
	.help = "usage: gpuprof run [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
		"\n"
		"Runs the program under gpuprof, prints a summary on standard error, and ends\n"
		"as the program did.\n"
		"\n"
		"  -o, --output LOG      a file, a folder, a pipe, or none\n"
		"  -c, --counters LIST   names, globs, presets and name=formula items\n"
		"  --overlay             draw the overlay\n"
		"  --hold                log nothing until 'gpuprof start'\n"
		"  --delay SECONDS       start logging this long after the launch\n"
		"  --duration SECONDS    stop logging after this long\n"
		"  --sync                wait for the GPU at each swap, so that whole-GPU\n"
		"                        counters belong to exactly one frame\n",
	.run = run,
};
