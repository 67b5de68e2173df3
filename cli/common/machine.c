#include <getopt.h>

#include "cli/common/machine.h"
#include "cli/common/offscreen/offscreen.h"
#include "counters/util/log.h"
#include "shim/sources.h"

bool gp_machine_options_read(struct gp_machine_options *options,
	const struct gp_command *command, int argc, char *argv[], int *status) {
	static const struct option known[] = {
		{"json", no_argument, NULL, 'j'},
		{"device", required_argument, NULL, 'd'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	*options = (struct gp_machine_options){0};
	int option;
	while ((option = getopt_long(argc, argv, ":h", known, NULL)) != -1) {
		if (option == 'j') {
			options->json = true;
		} else if (option == 'd') {
			options->node = optarg;
		} else {
			*status = gp_other_option(command, option, argv);
			return false;
		}
	}
	return true;
}

static bool probe_sources(struct gp_machine *machine) {
	struct gp_host host = gp_machine_host(machine);
	machine->catalogue = gp_catalogue_create(gp_sources, &host);
	if (!machine->catalogue) {
		gp_log("out of memory");
		gp_machine_close(machine);
		return false;
	}
	return true;
}

bool gp_machine_open(struct gp_machine *machine, const char *node) {
	*machine = (struct gp_machine){0};
	/* Only one can be open at a time. */
	static struct gp_offscreen context;
	if (gp_offscreen_open_best(&context, node, &machine->gl_failure)) {
		machine->context = &context;
	} else if (node) {
		gp_log("cannot use that device: %s ('gpuprof info' lists the "
		       "devices)",
			machine->gl_failure.text);
		return false;
	}
	return probe_sources(machine);
}

bool gp_machine_open_without_gl(struct gp_machine *machine, const char *why) {
	*machine = (struct gp_machine){0};
	gp_status_set(&machine->gl_failure, "%s", why);
	return probe_sources(machine);
}

void gp_machine_close(struct gp_machine *machine) {
	gp_catalogue_destroy(machine->catalogue);
	if (machine->context) {
		gp_offscreen_close(machine->context);
	}
	*machine = (struct gp_machine){0};
}

struct gp_host gp_machine_host(const struct gp_machine *machine) {
	return (struct gp_host){
		.queue = machine->context ? &machine->context->gl.queue : NULL,
	};
}
