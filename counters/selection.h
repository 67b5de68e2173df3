#ifndef GP_COUNTERS_SELECTION_H
#define GP_COUNTERS_SELECTION_H

#include "counters/plan.h"

/*
 * Adds the columns of a GPUPROF_COUNTERS list: names, globs, presets and
 * name=formula items. Each bad item gets a message and is left out.
 */
void gp_select(struct gp_plan *plan, const char *list);

#endif
