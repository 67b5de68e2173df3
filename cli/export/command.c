#include <stdlib.h>
#include <unistd.h>

#include "cli/common/command.h"
#include "cli/common/output.h"
#include "cli/common/span_options.h"
#include "cli/export/export.h"
#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

struct target {
	const char *name;
	void (*write)(const struct gp_export *job);
};

static const struct target targets[] = {
	{"perfetto", gp_export_perfetto},
	{"mangohud", gp_export_mangohud},
	{"presentmon", gp_export_presentmon},
};

struct options {
	struct gp_span_request request;
	const char *target_name;
	const char *output_path;
};

static bool write_file(const struct gp_capture *capture,
	const struct target *target, const struct options *options) {
	struct gp_export job = {.request = &options->request};
	if (!gp_span_select(&job.span, capture, job.request)) {
		return false;
	}
	job.out = gp_output_open(options->output_path, capture->path);
	if (!job.out) {
		return false;
	}
	if (target->write == gp_export_perfetto && isatty(fileno(job.out))) {
		gp_log("a Perfetto trace is binary, and would garble the terminal; give -o a file");
		gp_output_close(job.out, options->output_path);
		return false;
	}
	target->write(&job);
	return gp_output_close(job.out, options->output_path);
}

static int export_log(const char *path, const struct options *options) {
	for (size_t i = 0; i < GP_LENGTH(targets); i++) {
		if (gp_name_equals(targets[i].name, options->target_name)) {
			struct gp_capture *capture = gp_capture_open(path);
			bool written = capture &&
				write_file(capture, &targets[i], options);
			gp_capture_destroy(capture);
			return written ? EXIT_SUCCESS : GP_EXIT_USAGE;
		}
	}
	return gp_usage_error(&gp_export_command,
		"--to takes perfetto, mangohud or presentmon, not '%s'",
		options->target_name);
}

static int run(int argc, char *argv[]) {
	static const struct option long_options[] = {
		{"to", required_argument, NULL, 't'},
		{"output", required_argument, NULL, 'o'},
		GP_SPAN_OPTIONS,
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const struct gp_command *command = &gp_export_command;
	struct options options = {.request = GP_SPAN_REQUEST_ALL};
	int option;
	while ((option = getopt_long(argc, argv, ":ho:", long_options, NULL)) !=
		-1) {
		if (option == 't') {
			options.target_name = optarg;
		} else if (option == 'o') {
			options.output_path = optarg;
		} else if (option < GP_OPTION_SURFACE) {
			return gp_other_option(command, option, argv);
		} else if (!gp_span_request_set(
				   &options.request, command, option, optarg)) {
			return GP_EXIT_USAGE;
		}
	}
	if (!options.target_name || !options.output_path) {
		return gp_usage_error(command, "export needs %s",
			options.target_name ? "-o FILE" : "--to FORMAT");
	}
	if (argc - optind != 1) {
		return gp_usage_error(command, "export needs one log");
	}
	return export_log(argv[optind], &options);
}

const struct gp_command gp_export_command = {
	.name = "export",
	.summary =
		"A log for Perfetto, or in MangoHud's or PresentMon's format",
	.help = "usage: gpuprof export --to perfetto|mangohud|presentmon -o FILE [OPTION...] LOG\n\n"
		"A Perfetto trace holds every window, counter, hitch and mark. The two CSV\n"
		"formats hold one window's frame times, the marks, and the counters they know.\n\n"
		"  --to FORMAT           perfetto, mangohud or presentmon\n"
		"  -o, --output FILE     the file to write; - is standard output\n" GP_SPAN_HELP,
	.run = run,
};
