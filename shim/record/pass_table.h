#ifndef GP_SHIM_RECORD_PASS_TABLE_H
#define GP_SHIM_RECORD_PASS_TABLE_H

#include "counters/plan.h"
#include "shim/record/table.h"

/* x.passes.csv, with or without the plan's columns that can be cut. */
struct gp_table *gp_pass_table_create(
	const struct gp_plan *plan, bool with_counters);

#endif
