#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/memory.h"
#include "cli/common/output.h"
#include "cli/common/span_options.h"
#include "cli/compare/comparison.h"
#include "counters/util/log.h"

#define EXIT_FAILED 1

/* What getopt_long returns for a log, when it keeps the words in order. */
#define OPTION_LOG 1

struct options {
	struct gp_span_request request;
	void (*print)(const struct gp_comparison *comparison, FILE *out);
	const char *output_path;
	/* Each has room for every word of the command line. */
	struct gp_gate *gates;
	const char **paths;
	size_t gate_count, path_count;
	size_t before_count; /* SIZE_MAX without --vs */
};

static int show(
	const struct gp_comparison *comparison, const struct options *options) {
	for (size_t i = 0; i < options->path_count; i++) {
		if (!gp_output_is_allowed(
			    options->output_path, options->paths[i])) {
			return GP_EXIT_USAGE;
		}
	}
	FILE *out =
		gp_output_open_page(options->output_path, options->paths[0]);
	if (!out) {
		return GP_EXIT_USAGE;
	}
	options->print(comparison, out);
	fflush(out);
	bool written = gp_output_close(out, options->output_path);
	for (size_t i = 0; i < comparison->warnings.count; i++) {
		gp_log("%s", comparison->warnings.items[i]);
	}
	if (comparison->failed) {
		gp_log("%s", comparison->outcome);
	}
	if (!written) {
		return GP_EXIT_USAGE;
	}
	return comparison->failed ? EXIT_FAILED : EXIT_SUCCESS;
}

static int compare(const struct gp_run *runs, const struct options *options) {
	size_t before = options->before_count;
	struct gp_comparison comparison = {
		.before = {.runs = runs, .run_count = before},
		.after = {.runs = runs + before,
			.run_count = options->path_count - before},
		.gates = options->gates,
		.gate_count = options->gate_count,
	};
	bool ready = gp_comparison_init(&comparison);
	int status = ready ? show(&comparison, options) : GP_EXIT_USAGE;
	gp_comparison_finish(&comparison);
	return status;
}

static bool load(struct gp_run *run, const char *path,
	const struct gp_span_request *request) {
	struct gp_capture *capture = gp_capture_open(path);
	struct gp_span span;
	bool selected = capture && gp_span_select(&span, capture, request);
	if (selected) {
		gp_run_init(run, &span);
	}
	gp_capture_destroy(capture);
	return selected;
}

static int compare_files(const struct options *options) {
	struct gp_run *runs = gp_alloc(options->path_count, sizeof(*runs));
	bool loaded = true;
	for (size_t i = 0; i < options->path_count && loaded; i++) {
		loaded = load(&runs[i], options->paths[i], &options->request);
	}
	int status = loaded ? compare(runs, options) : GP_EXIT_USAGE;
	for (size_t i = 0; i < options->path_count; i++) {
		gp_run_finish(&runs[i]);
	}
	free(runs);
	return status;
}

/* Cuts `text` in two. A later gate on a figure replaces an earlier one. */
static bool add_gate(struct options *options, char *text) {
	char *equals = strrchr(text, '='), *end;
	const char *number = equals ? equals + 1 : text;
	double percent = strtod(number, &end);
	if (end == number || (*end != '\0' && strcmp(end, "%") != 0) ||
		!isfinite(percent) || percent < 0) {
		gp_usage_error(&gp_compare_command,
			"--fail-above needs a percentage of 0 or more, such as 2.5 or p99=10, not '%s'",
			text);
		return false;
	}
	if (equals) {
		*equals = '\0';
	}
	const char *figure = equals ? text : "frame_ms";
	size_t place = 0;
	while (place < options->gate_count &&
		strcmp(options->gates[place].figure, figure) != 0) {
		place++;
	}
	options->gates[place] =
		(struct gp_gate){.figure = figure, .percent = percent};
	options->gate_count += place == options->gate_count;
	return true;
}

static bool choose_form(struct options *options,
	void (*print)(const struct gp_comparison *comparison, FILE *out)) {
	if (options->print != gp_comparison_print && options->print != print) {
		gp_usage_error(&gp_compare_command,
			"choose one of --json, --markdown and --html");
		return false;
	}
	options->print = print;
	return true;
}

/* False after a usage error. */
static bool take_option(struct options *options, int option) {
	switch (option) {
	case OPTION_LOG:
		options->paths[options->path_count++] = optarg;
		return true;
	case 'v':
		if (options->before_count != SIZE_MAX) {
			gp_usage_error(&gp_compare_command, "--vs comes once");
			return false;
		}
		options->before_count = options->path_count;
		return true;
	case 'j':
		return choose_form(options, gp_comparison_print_json);
	case 'm':
		return choose_form(options, gp_comparison_print_markdown);
	case 'H':
		options->output_path = optarg;
		return choose_form(options, gp_comparison_write_html);
	case 'f':
		return add_gate(options, optarg);
	default:
		return gp_span_request_set(
			&options->request, &gp_compare_command, option, optarg);
	}
}

static int parse_and_compare(struct options *options, int argc, char *argv[]) {
	static const struct option long_options[] = {
		{"vs", no_argument, NULL, 'v'},
		{"json", no_argument, NULL, 'j'},
		{"markdown", no_argument, NULL, 'm'},
		{"html", required_argument, NULL, 'H'},
		{"fail-above", required_argument, NULL, 'f'},
		GP_SPAN_OPTIONS,
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	int option;
	while ((option = getopt_long(argc, argv, "-:h", long_options, NULL)) !=
		-1) {
		if (option == 'h' || option == '?' || option == ':') {
			return gp_other_option(
				&gp_compare_command, option, argv);
		}
		if (!take_option(options, option)) {
			return GP_EXIT_USAGE;
		}
	}
	while (optind < argc) {
		options->paths[options->path_count++] = argv[optind++];
	}
	if (options->before_count == SIZE_MAX && options->path_count == 2) {
		options->before_count = 1;
	}
	if (options->before_count == 0 ||
		options->before_count >= options->path_count) {
		return gp_usage_error(&gp_compare_command,
			"compare needs two logs, BEFORE and AFTER, or some on each side of --vs");
	}
	return compare_files(options);
}

static int run(int argc, char *argv[]) {
	struct options options = {
		.request = GP_SPAN_REQUEST_ALL,
		.print = gp_comparison_print,
		.output_path = "-",
		.gates = gp_alloc((size_t)argc, sizeof(*options.gates)),
		.paths = gp_alloc((size_t)argc, sizeof(*options.paths)),
		.before_count = SIZE_MAX,
	};
	int status = parse_and_compare(&options, argc, argv);
	free(options.gates);
	free(options.paths);
	return status;
}

const struct gp_command gp_compare_command = {
	.name = "compare",
	.summary = "Whether a game became faster or slower, and why",
	.help = "usage: gpuprof compare [OPTION...] BEFORE AFTER\n"
		"       gpuprof compare [OPTION...] BEFORE... --vs AFTER...\n\n"
		"A verdict on the typical frame, the slow frames and the hitches, and the\n"
		"change in every shared counter. Three runs a side show the noise between runs.\n\n"
		"  --vs                  stands between the runs before and the runs after\n"
		"  --fail-above [FIGURE=]PERCENT\n"
		"                        status 1 if the mean time of all frames grew by more,\n"
		"                        or if a run after froze or ended early. FIGURE is mean,\n"
		"                        p50, p99, hitches or a column. May be repeated\n"
		"  --json                the same as JSON\n"
		"  --markdown            a few lines for a forum or a pull request\n"
		"  --html FILE           one page, with both sides in one chart\n" GP_SPAN_HELP,
	.run = run,
};
