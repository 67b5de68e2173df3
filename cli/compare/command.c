#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/span_options.h"
#include "cli/compare/comparison.h"
#include "util/log.h"

#define EXIT_SLOWER 1

struct options {
	struct gp_span_request request;
	bool json;
	double fail_above_percent;
};

static int compare(const struct gp_span *before, const struct gp_span *after,
	const struct options *options) {
	struct gp_comparison comparison;
	gp_comparison_init(
		&comparison, before, after, options->fail_above_percent);
	if (options->json) {
		gp_comparison_print_json(&comparison, stdout);
	} else {
		gp_comparison_print(&comparison, stdout);
	}
	fflush(stdout);
	for (size_t i = 0; i < comparison.warning_count; i++) {
		gp_log("%s", comparison.warnings[i]);
	}
	bool fails = gp_comparison_fails(&comparison);
	if (fails) {
		gp_log("the mean frame time grew by %.2f%%, and --fail-above allows %g%%",
			gp_comparison_growth(&comparison),
			options->fail_above_percent);
	}
	gp_comparison_finish(&comparison);
	return fails ? EXIT_SLOWER : EXIT_SUCCESS;
}

static int compare_files(char *paths[2], const struct options *options) {
	struct gp_capture *before = gp_capture_open(paths[0]);
	struct gp_capture *after = before ? gp_capture_open(paths[1]) : NULL;
	struct gp_span spans[2];
	int status = GP_EXIT_USAGE;
	if (after && gp_span_select(&spans[0], before, &options->request) &&
		gp_span_select(&spans[1], after, &options->request)) {
		status = compare(&spans[0], &spans[1], options);
	}
	gp_capture_destroy(before);
	gp_capture_destroy(after);
	return status;
}

static bool read_percent(const char *text, double *percent) {
	char *end;
	*percent = strtod(text, &end);
	return end != text && (*end == '\0' || strcmp(end, "%") == 0) &&
		isfinite(*percent) && *percent >= 0;
}

static int run(int argc, char *argv[]) {
	static const struct option long_options[] = {
		{"json", no_argument, NULL, 'j'},
		{"fail-above", required_argument, NULL, 'f'},
		GP_SPAN_OPTIONS,
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const struct gp_command *command = &gp_compare_command;
	struct options options = {GP_SPAN_REQUEST_ALL, false, NAN};
	int option;
	while ((option = getopt_long(argc, argv, ":h", long_options, NULL)) !=
		-1) {
		if (option == 'j') {
			options.json = true;
		} else if (option == 'f') {
			if (!read_percent(
				    optarg, &options.fail_above_percent)) {
				return gp_usage_error(command,
					"--fail-above needs a percentage of 0 or more, such as 2.5, not '%s'",
					optarg);
			}
		} else if (option < GP_OPTION_SURFACE) {
			return gp_other_option(command, option, argv);
		} else if (!gp_span_request_set(
				   &options.request, command, option, optarg)) {
			return GP_EXIT_USAGE;
		}
	}
	if (argc - optind != 2) {
		return gp_usage_error(
			command, "compare needs two logs, BEFORE and AFTER");
	}
	return compare_files(argv + optind, &options);
}

const struct gp_command gp_compare_command = {
	.name = "compare",
	.summary = "What changed between two logs",
	.help = "usage: gpuprof compare [--json] [--fail-above PERCENT] [OPTION...] BEFORE AFTER\n\n"
		"Frame time and every shared counter, with a 95% interval for each change.\n\n"
		"  --json                the same as JSON\n"
		"  --fail-above PERCENT  status 1 if the mean frame time grew by more\n" GP_SPAN_HELP,
	.run = run,
};
