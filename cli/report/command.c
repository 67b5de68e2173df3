#include <stdlib.h>

#include "cli/common/command.h"
#include "cli/common/json.h"
#include "cli/common/output.h"
#include "cli/common/span_options.h"
#include "cli/report/passes.h"
#include "cli/report/report.h"

struct options {
	struct gp_span_request request;
	bool json, markdown, all;
	const char *html_path;
	const char *symbols;
};

static bool write_html(struct gp_report *report, const char *path) {
	FILE *out = gp_output_open_page(path, report->span.capture->path);
	if (!out) {
		return false;
	}
	gp_report_write_html(report, out);
	return gp_output_close(out, path);
}

static bool show(
	const struct gp_capture *capture, const struct options *options) {
	struct gp_span span;
	if (!gp_span_select(&span, capture, &options->request)) {
		return false;
	}
	struct gp_report report;
	gp_report_init(&report, &span);
	if (options->all || options->json || options->html_path) {
		gp_report_summarise_counters(&report);
	}
	gp_report_read_passes(&report);
	report.culprits = gp_culprits_find(&span, &report.account.episodes,
		report.passes, report.verdicts.hitches,
		report.verdicts.hitch_count, options->symbols);
	gp_report_add_findings(&report);
	bool written = true;
	if (options->html_path) {
		written = write_html(&report, options->html_path);
	} else if (options->json) {
		gp_json_print(stdout, gp_report_to_json(&report));
	} else if (options->markdown) {
		gp_report_print_markdown(&report, stdout);
	} else if (options->all) {
		gp_report_print_all(&report, stdout);
	} else {
		gp_report_print(&report, stdout);
	}
	gp_report_finish(&report);
	return written;
}

static int run(int argc, char *argv[]) {
	static const struct option long_options[] = {
		{"all", no_argument, NULL, 'a'},
		{"json", no_argument, NULL, 'j'},
		{"markdown", no_argument, NULL, 'm'},
		{"html", required_argument, NULL, 'H'},
		{"symbols", required_argument, NULL, 'S'},
		GP_SPAN_OPTIONS,
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const struct gp_command *command = &gp_report_command;
	struct options options = {.request = GP_SPAN_REQUEST_ALL};
	int option;
	while ((option = getopt_long(argc, argv, ":h", long_options, NULL)) !=
		-1) {
		if (option == 'j') {
			options.json = true;
		} else if (option == 'a') {
			options.all = true;
		} else if (option == 'm') {
			options.markdown = true;
		} else if (option == 'H') {
			options.html_path = optarg;
		} else if (option == 'S') {
			options.symbols = optarg;
		} else if (option < GP_OPTION_SURFACE) {
			return gp_other_option(command, option, argv);
		} else if (!gp_span_request_set(
				   &options.request, command, option, optarg)) {
			return GP_EXIT_USAGE;
		}
	}
	if (options.all + options.json + options.markdown +
			(options.html_path != NULL) >
		1) {
		return gp_usage_error(command,
			"choose one of --all, --json, --markdown and --html");
	}
	if (argc - optind != 1) {
		return gp_usage_error(command, "report needs one log");
	}
	struct gp_capture *capture = gp_capture_open(argv[optind]);
	bool shown = capture && show(capture, &options);
	gp_capture_destroy(capture);
	return shown ? EXIT_SUCCESS : GP_EXIT_USAGE;
}

const struct gp_command gp_report_command = {
	.name = "report",
	.summary = "What happened in a log, and why",
	.help = "usage: gpuprof report [--all | --json | --markdown | --html FILE] [OPTION...]\n"
		"                      LOG\n\n"
		"Frame rate, what limits it, hitches with their causes, and counters.\n"
		"LOG is a CSV file from gpuprof, MangoHud or PresentMon.\n\n"
		"  --all                 every hitch, episode and counter, not only one screen\n"
		"  --json                the same as JSON, with every hitch\n"
		"  --markdown            a few lines for a forum or a bug tracker\n"
		"  --html FILE           one page with charts, which works offline\n" GP_SYMBOLS_HELP
			GP_SPAN_HELP,
	.run = run,
};
