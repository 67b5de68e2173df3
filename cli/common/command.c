#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "counters/util/log.h"

int gp_usage_error(const struct gp_command *command, const char *format, ...) {
	char cause[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	gp_log("%s (see 'gpuprof %s --help')", cause, command->name);
	return GP_EXIT_USAGE;
}

int gp_other_option(
	const struct gp_command *command, int option, char *argv[]) {
	if (option == 'h') {
		fputs(command->help, stdout);
		return EXIT_SUCCESS;
	}
	const char *typed = argv[optind - 1];
	if (option == ':') {
		return gp_usage_error(command, "%s needs a value", typed);
	}
	if (optopt != 0 && strncmp(typed, "--", 2) != 0) {
		return gp_usage_error(command, "unknown option -%c", optopt);
	}
	return gp_usage_error(command, "unknown option %s", typed);
}
