#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/common/command.h"
#include "cli/common/output.h"
#include "cli/common/terminal.h"
#include "cli/doctor/diagnosis.h"
#include "cli/doctor/workload.h"

struct options {
	const char *path; /* of the report */
	const char *node;
	bool json, no_cost;
};

static bool save(const struct gp_diagnosis *diagnosis, const char *path) {
	FILE *file = gp_output_open(path, NULL);
	if (!file) {
		return false;
	}
	gp_json_print(file, gp_diagnosis_to_json(diagnosis));
	return gp_output_close(file, path);
}

static void name_report(char *path, size_t size) {
	char when[32];
	time_t now = time(NULL);
	strftime(when, sizeof(when), "%Y%m%d-%H%M%S", localtime(&now));
	snprintf(path, size, "gpuprof-doctor-%s-%d.json", when, getpid());
}

/* The results are shown first, so that a bad path loses none of them. */
static int present(
	const struct gp_diagnosis *diagnosis, const struct options *options) {
	if (options->json) {
		gp_json_print(stdout, gp_diagnosis_to_json(diagnosis));
	} else {
		gp_diagnosis_print(stdout, diagnosis);
	}
	fflush(stdout);
	char named[80];
	name_report(named, sizeof(named));
	const char *path = options->path ? options->path : named;
	if ((options->path || !options->json) && !save(diagnosis, path)) {
		return GP_EXIT_USAGE;
	}
	if (!options->json) {
		fputs("Attach this file to a report: ", stdout);
		gp_print_text(stdout, path);
		putchar('\n');
	}
	return gp_diagnosis_passed(diagnosis) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int diagnose(const struct options *options) {
	struct gp_diagnosis diagnosis;
	if (!gp_diagnosis_init(&diagnosis, options->node, !options->no_cost)) {
		return GP_EXIT_USAGE;
	}
	int status = present(&diagnosis, options);
	gp_diagnosis_finish(&diagnosis);
	return status;
}

static int run(int argc, char *argv[]) {
	static const struct option known[] = {
		{"output", required_argument, NULL, 'o'},
		{"json", no_argument, NULL, 'j'},
		{"no-cost", no_argument, NULL, 'n'},
		{"device", required_argument, NULL, 'd'},
		{GP_WORKLOAD_OPTION, required_argument, NULL, 'w'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	struct options options = {0};
	int option;
	while ((option = getopt_long(argc, argv, ":o:h", known, NULL)) != -1) {
		switch (option) {
		case 'o':
			options.path = optarg;
			break;
		case 'j':
			options.json = true;
			break;
		case 'n':
			options.no_cost = true;
			break;
		case 'd':
			options.node = optarg;
			break;
		case 'w':
			return gp_workload_run(optarg);
		default:
			return gp_other_option(
				&gp_doctor_command, option, argv);
		}
	}
	if (optind < argc) {
		return gp_usage_error(&gp_doctor_command,
			"unexpected argument '%s'", argv[optind]);
	}
	if (options.path && strcmp(options.path, "-") == 0) {
		options.path = NULL;
		options.json = true;
	}
	return diagnose(&options);
}

const struct gp_command gp_doctor_command = {
	.name = "doctor",
	.summary = "Check this GPU's counters against known workloads",
	.help = "usage: gpuprof doctor [-o FILE] [--json] [--no-cost] [--device NODE]\n\n"
		"Draws known workloads with OpenGL and Vulkan under the profiler, and checks that\n"
		"each counter responds as it must. It also measures what logging costs, and\n"
		"whether it stalls. The status is 1 if a check fails or nothing can be drawn.\n\n"
		"  -o, --output FILE     the report (default: gpuprof-doctor-DATE-TIME-PID.json)\n"
		"  --json                print the report in place of the table and that file\n"
		"  --no-cost             leave out the cost and stalls, which take half the time\n" GP_DEVICE_HELP,
	.run = run,
};
