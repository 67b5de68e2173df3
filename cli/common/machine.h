#ifndef GP_CLI_COMMON_MACHINE_H
#define GP_CLI_COMMON_MACHINE_H

#include "cli/common/command.h"
#include "counters/catalogue.h"

/* The counters of this machine, as a game on its GPU would find them. */
struct gp_machine {
	struct gp_offscreen *context; /* current; NULL if there is no GL */
	struct gp_status gl_failure;
	struct gp_catalogue *catalogue;
};

/* The --device option's line in a command's help. */
#define GP_DEVICE_HELP \
	"  --device NODE         use this GPU, such as /dev/dri/renderD129\n"

struct gp_machine_options {
	bool json;
	const char *node;
};

/*
 * Reads --json and --device, and leaves optind at the arguments. False if the
 * command must end, with `status`.
 */
bool gp_machine_options_read(struct gp_machine_options *options,
	const struct gp_command *command, int argc, char *argv[], int *status);

/*
 * `node` is a GPU's DRM node, or NULL for the first GPU. A machine with no GL
 * opens too, unless a node was asked for. Prints the cause of a failure.
 */
bool gp_machine_open(struct gp_machine *machine, const char *node);

/* For when the GL driver is known to crash or hang, for that reason. */
bool gp_machine_open_without_gl(struct gp_machine *machine, const char *why);
void gp_machine_close(struct gp_machine *machine);

struct gp_host gp_machine_host(const struct gp_machine *machine);

#endif
