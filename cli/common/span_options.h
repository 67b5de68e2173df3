#ifndef GP_CLI_COMMON_SPAN_OPTIONS_H
#define GP_CLI_COMMON_SPAN_OPTIONS_H

#include <getopt.h>

#include "cli/common/capture/span.h"
#include "cli/common/command.h"

/* The options with which a command picks part of a capture. */

enum gp_span_option {
	GP_OPTION_SURFACE = 256,
	GP_OPTION_FROM,
	GP_OPTION_UNTIL,
};

/* For a command's getopt_long table, and for its help. */
#define GP_SPAN_OPTION(name, value) {name, required_argument, NULL, value}
#define GP_SPAN_OPTIONS \
	GP_SPAN_OPTION("surface", GP_OPTION_SURFACE), \
		GP_SPAN_OPTION("from", GP_OPTION_FROM), \
		GP_SPAN_OPTION("until", GP_OPTION_UNTIL)
#define GP_SPAN_HELP \
	"  --from SECONDS|MARK   only frames from this time_s, or this mark, on\n" \
	"  --until SECONDS|MARK  only frames up to this time_s, or this mark\n" \
	"  --surface N           this window alone\n"

/* Takes the value of one of those options. False after a usage error. */
bool gp_span_request_set(struct gp_span_request *request,
	const struct gp_command *command, int option, const char *value);

#endif
