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
	{"folded", gp_export_folded},
};

struct options {
	struct gp_span_request request;
	const char *target_name;
	const char *output_path;
	const char *symbols;
};

static bool write_file(const struct gp_capture *capture,
	const struct gp_stacks *stacks, const struct target *target,
	const struct options *options) {
	if (target->write == gp_export_folded && !stacks) {
		gp_log("%s has no call stacks beside it ('gpuprof run' takes them)",
			capture->path);
		return false;
	}
	struct gp_export job = {.request = &options->request, .stacks = stacks};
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
			struct gp_stacks *stacks =
				capture && targets[i].write == gp_export_folded
				? gp_stacks_read(capture, options->symbols)
				: NULL;
			bool written = capture &&
				write_file(
					capture, stacks, &targets[i], options);
			gp_stacks_destroy(stacks);
			gp_capture_destroy(capture);
			return written ? EXIT_SUCCESS : GP_EXIT_USAGE;
		}
	}
	return gp_usage_error(&gp_export_command,
		"--to takes perfetto, mangohud, presentmon or folded, not '%s'",
		options->target_name);
}

static int run(int argc, char *argv[]) {
	static const struct option long_options[] = {
		{"to", required_argument, NULL, 't'},
		{"output", required_argument, NULL, 'o'},
		{"symbols", required_argument, NULL, 'S'},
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
		} else if (option == 'S') {
			options.symbols = optarg;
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
		"A log for Perfetto, MangoHud's or PresentMon's tools, or flame graphs",
	.help = "usage: gpuprof export --to FORMAT -o FILE [OPTION...] LOG\n\n"
		"A Perfetto trace holds every window, counter, hitch and mark. The two CSV\n"
		"formats hold one window's frame times, the marks, and the counters they know.\n"
		"Folded call stacks are for speedscope and other flame-graph tools.\n\n"
		"  --to FORMAT           perfetto, mangohud, presentmon or folded\n"
		"  -o, --output FILE     the file to write; - is standard output\n" GP_SYMBOLS_HELP
			GP_SPAN_HELP,
	.run = run,
};
