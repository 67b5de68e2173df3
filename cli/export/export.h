#ifndef GP_CLI_EXPORT_EXPORT_H
#define GP_CLI_EXPORT_EXPORT_H

#include "cli/common/capture/span.h"
#include "cli/stacks/read.h"

struct gp_export {
	const struct gp_span_request *request;
	struct gp_span span; /* what that selects */
	const struct gp_stacks *stacks; /* for gp_export_folded */
	FILE *out;
};

/* Writes every surface, unless the request names one. */
void gp_export_perfetto(const struct gp_export *job);

void gp_export_folded(const struct gp_export *job);
void gp_export_mangohud(const struct gp_export *job);
void gp_export_presentmon(const struct gp_export *job);

#endif
