#ifndef GP_SHIM_RECORD_EVENT_TABLES_H
#define GP_SHIM_RECORD_EVENT_TABLES_H

#include "shim/record/slow_calls.h"
#include "shim/record/table.h"

/* The files that slow calls go to. Each is NULL if there is no memory. */

/* x.events.csv */
struct gp_table *gp_event_table_create(const struct gp_slow_rows *rows);

/* x.shaders.txt: the source of each program that has a row, once. */
struct gp_table *gp_shader_table_create(const struct gp_slow_rows *rows);

#endif
