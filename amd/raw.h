#ifndef GP_AMD_RAW_H
#define GP_AMD_RAW_H

#include "amd/groups.h"
#include "counters/catalogue.h"

/*
 * Adds the driver's own counters, GROUP.NAME or GROUP.INDEX, that a name or a
 * glob selects. A Radeon has 16,000, named only by number, so for "*" the
 * first counter of each such block stands for the block.
 */
void gp_raw_list(struct gp_groups *groups, struct gp_catalogue *catalogue,
	struct gp_source *source, const char *wanted);

#endif
