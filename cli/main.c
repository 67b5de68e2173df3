#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "counters/util/log.h"

static const struct gp_command *const commands[] = {
	&gp_run_command,
	&gp_list_command,
	&gp_info_command,
	&gp_doctor_command,
	&gp_top_command,
	&gp_start_command,
	&gp_stop_command,
	&gp_mark_command,
	&gp_overlay_command,
	&gp_report_command,
	&gp_compare_command,
	&gp_export_command,
	NULL,
};

static void print_help(FILE *out) {
	fputs("usage: gpuprof COMMAND [OPTION...]\n\n"
	      "Profiles OpenGL and Vulkan games, and says why a frame was slow.\n\n",
		out);
	for (size_t i = 0; commands[i]; i++) {
		fprintf(out, "  %-8s %s\n", commands[i]->name,
			commands[i]->summary);
	}
	fputs("\n'gpuprof COMMAND --help' lists a command's options.\n", out);
}

static const struct gp_command *find_command(const char *name) {
	for (size_t i = 0; commands[i]; i++) {
		if (strcmp(name, commands[i]->name) == 0) {
			return commands[i];
		}
	}
	gp_log("unknown command '%s' (see 'gpuprof --help')", name);
	return NULL;
}

/* `topic` is a command's name, or NULL. */
static int help(const char *topic) {
	if (!topic) {
		print_help(stdout);
		return EXIT_SUCCESS;
	}
	const struct gp_command *command = find_command(topic);
	if (!command) {
		return GP_EXIT_USAGE;
	}
	fputs(command->help, stdout);
	return EXIT_SUCCESS;
}

static int dispatch(int argc, char *argv[]) {
	const char *name = argv[0];
	if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ||
		strcmp(name, "help") == 0) {
		return help(argv[1]);
	}
	if (strcmp(name, "--version") == 0) {
		puts("gpuprof " GP_VERSION);
		return EXIT_SUCCESS;
	}
	const struct gp_command *command = find_command(name);
	return command ? command->run(argc, argv) : GP_EXIT_USAGE;
}

int main(int argc, char *argv[]) {
	/* Text is UTF-8, and numbers have a decimal point, everywhere. */
	setlocale(LC_CTYPE, "C.UTF-8");
	if (argc < 2) {
		gp_log("no command given");
		print_help(stderr);
		return GP_EXIT_USAGE;
	}
	int status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) != 0 || ferror(stdout)) {
		gp_log("cannot write the output: %s", strerror(errno));
		return GP_EXIT_USAGE;
	}
	return status;
}
