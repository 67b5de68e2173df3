#include <getopt.h>
#include <stdlib.h>

#include "cli/common/command.h"
#include "cli/common/machine.h"
#include "cli/info/describe.h"

static int show(const char *node, bool json) {
	struct json_object *description = gp_describe_machine(node);
	bool has_gl = !gp_description_gl_failure(description);
	if (json) {
		gp_json_print(stdout, description);
	} else {
		gp_print_description(stdout, description);
		json_object_put(description);
	}
	return node && !has_gl ? GP_EXIT_USAGE : EXIT_SUCCESS;
}

static int run(int argc, char *argv[]) {
	struct gp_machine_options options;
	int status;
	if (!gp_machine_options_read(
		    &options, &gp_info_command, argc, argv, &status)) {
		return status;
	}
	if (optind < argc) {
		return gp_usage_error(&gp_info_command,
			"unexpected argument '%s'", argv[optind]);
	}
	return show(options.node, options.json);
}

const struct gp_command gp_info_command = {
	.name = "info",
	.summary = "Describe this machine's GPUs, for a bug report",
	.help = "usage: gpuprof info [--json] [--device NODE]\n\n"
		"Describes the GPUs as GL, EGL, DRM, Mali and OpenCL see them, "
		"and tells which\ncounter sources work and why the others do "
		"not.\n\n"
		"  --json                as JSON, with GL's and EGL's "
		"extensions\n" GP_DEVICE_HELP,
	.run = run,
};
