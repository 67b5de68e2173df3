/* gpuprof start, stop, mark and overlay. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/game.h"
#include "cli/common/terminal.h"
#include "counters/util/log.h"

static void print_outcome(
	const struct gp_game *game, enum gp_control_action action) {
	gp_print_text(stdout, game->status.program);
	printf(" (pid %d): %s%s", (int)game->pid,
		action == GP_CONTROL_MARK ? "marked; " : "",
		game->status.logging ? "logging" : "not logging");
	if (game->status.log[0] != '\0') {
		fputs(game->status.logging ? " to " : "; its log is ", stdout);
		gp_print_text(stdout, game->status.log);
	}
	putchar('\n');
}

static int ask(const struct gp_command *command, enum gp_control_action action,
	const char *wanted, const char *label) {
	struct gp_game game;
	if (!gp_game_find(&game, wanted)) {
		return GP_EXIT_USAGE;
	}
	if (!gp_game_tell(&game, action, label)) {
		gp_log("cannot %s %s: %s",
			action == GP_CONTROL_OVERLAY ? "change the overlay of"
						     : command->name,
			game.status.program, game.status.error);
		return GP_EXIT_USAGE;
	}
	print_outcome(&game, action);
	return EXIT_SUCCESS;
}

static int control(const struct gp_command *command,
	enum gp_control_action action, int argc, char *argv[]) {
	static const struct option options[] = {
		{"pid", required_argument, NULL, 'p'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const char *wanted = NULL;
	for (int option; (option = getopt_long(
				  argc, argv, ":p:h", options, NULL)) != -1;) {
		if (option != 'p') {
			return gp_other_option(command, option, argv);
		}
		wanted = optarg;
	}
	if (action == GP_CONTROL_OVERLAY) {
		enum gp_overlay_form form = GP_OVERLAY_FULL;
		bool known = optind + 1 == argc &&
			gp_overlay_form_parse(argv[optind], &form);
		return known ? ask(command, action, wanted, argv[optind])
			     : gp_usage_error(command,
				       "name one form: full, line or hidden");
	}
	if (action != GP_CONTROL_MARK) {
		return optind == argc
			? ask(command, action, wanted, "")
			: gp_usage_error(command, "unexpected argument '%s'",
				  argv[optind]);
	}

	char label[GP_LABEL_MAX + 1] = "";
	size_t length = 0;
	for (int i = optind; i < argc; i++) {
		length +=
			(size_t)snprintf(label + length, sizeof(label) - length,
				i > optind ? " %s" : "%s", argv[i]);
		if (length > GP_LABEL_MAX) {
			return gp_usage_error(command,
				"a label has at most %d bytes", GP_LABEL_MAX);
		}
	}
	return ask(command, action, wanted, length > 0 ? label : "mark");
}

static int run_start(int argc, char *argv[]) {
	return control(&gp_start_command, GP_CONTROL_START, argc, argv);
}

static int run_stop(int argc, char *argv[]) {
	return control(&gp_stop_command, GP_CONTROL_STOP, argc, argv);
}

static int run_mark(int argc, char *argv[]) {
	return control(&gp_mark_command, GP_CONTROL_MARK, argc, argv);
}

static int run_overlay(int argc, char *argv[]) {
	return control(&gp_overlay_command, GP_CONTROL_OVERLAY, argc, argv);
}

const struct gp_command gp_start_command = {
	.name = "start",
	.summary = "Start a running game's logging",
	.help = "usage: gpuprof start [-p GAME]\n"
		"\n"
		"Starts logging in a game that was launched with --hold, or stopped since.\n"
		"\n" GP_GAME_OPTION_HELP,
	.run = run_start,
};

const struct gp_command gp_stop_command = {
	.name = "stop",
	.summary = "Stop a running game's logging",
	.help = "usage: gpuprof stop [-p GAME]\n"
		"\n"
		"Stops logging. The game plays on, and 'gpuprof start' adds to the same log.\n"
		"\n" GP_GAME_OPTION_HELP,
	.run = run_stop,
};

const struct gp_command gp_mark_command = {
	.name = "mark",
	.summary = "Label a running game's present frame",
	.help = "usage: gpuprof mark [-p GAME] [LABEL...]\n"
		"\n"
		"Labels the present frame, for the report and the exports.\n"
		"\n" GP_GAME_OPTION_HELP,
	.run = run_mark,
};

const struct gp_command gp_overlay_command = {
	.name = "overlay",
	.summary = "Change the form of a running game's overlay",
	.help = "usage: gpuprof overlay [-p GAME] full|line|hidden\n"
		"\n"
		"Shows the full panel, one line or nothing, in a game run with --overlay.\n"
		"\n" GP_GAME_OPTION_HELP,
	.run = run_overlay,
};
