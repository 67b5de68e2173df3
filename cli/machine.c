#include "cli/machine.h"
#include "sources/sources.h"
#include "util/log.h"

bool gp_machine_open(struct gp_machine *machine, const char *node) {
	*machine = (struct gp_machine){0};
	machine->has_gl = gp_context_open_best(
		&machine->context, node, &machine->gl_failure);
	if (node && !machine->has_gl) {
		gp_log("cannot use that device: %s ('gpuprof info' lists the "
		       "devices)",
			machine->gl_failure.text);
		return false;
	}
	struct gp_host host = {
		.gl = machine->has_gl ? &machine->context.gl : NULL,
	};
	machine->catalogue = gp_catalogue_create(gp_sources, &host);
	if (!machine->catalogue) {
		gp_log("out of memory");
		gp_machine_close(machine);
		return false;
	}
	return true;
}

void gp_machine_close(struct gp_machine *machine) {
	gp_catalogue_destroy(machine->catalogue);
	gp_context_close(&machine->context);
	*machine = (struct gp_machine){0};
}
