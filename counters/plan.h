#ifndef GP_COUNTERS_PLAN_H
#define GP_COUNTERS_PLAN_H

#include "counters/catalogue.h"
#include "counters/formula.h"

#define GP_MAX_COLUMNS 2048

/* One value of a row: measured, or computed from earlier slots. */
struct gp_slot {
	const struct gp_counter *counter;
	struct gp_formula *formula; /* NULL if it is measured */
	bool needed;
};

/* How the user asked for a column, the most pointed way first. */
enum gp_choice {
	GP_CHOICE_NAMED,
	GP_CHOICE_MATCHED, /* by a glob, or by a preset with a subject */
	GP_CHOICE_DEFAULT,
};

struct gp_column {
	const struct gp_counter *counter;
	size_t slot;
	enum gp_choice choice;
	struct gp_counter *defined; /* the counter, if the user made it */
};

/*
 * The columns of a log, and what must be measured and computed for them. The
 * first columns, and the first slots, are those of counters/times.h.
 */
struct gp_plan {
	struct gp_catalogue *catalogue;
	struct gp_column *columns;
	size_t column_count;
	struct gp_slot *slots;
	size_t slot_count;
	/* Read by a part of gpuprof, but not logged. */
	struct gp_column *extras;
	size_t extra_count;

	/* Set by gp_plan_seal. */
	size_t cell_count; /* a frame's cells are the slots after the times */
	size_t *formula_slots; /* the needed ones, each after its inputs */
	size_t formula_count;
	struct gp_request *requests; /* one for each probe of the catalogue */
};

/* A plan lasts as long as the process. */
struct gp_plan *gp_plan_create(struct gp_catalogue *catalogue);

/* Adds a column unless it is there. False, with the cause, if it cannot. */
bool gp_plan_add(struct gp_plan *plan, const struct gp_counter *counter,
	enum gp_choice choice, struct gp_status *why);

/* Adds the column `name=formula`, which may use the columns before it. */
bool gp_plan_define(struct gp_plan *plan, const char *name, const char *formula,
	struct gp_status *why);

/* Has `name` measured without logging it. False if there is no such counter. */
bool gp_plan_add_extra(struct gp_plan *plan, const char *name, size_t *slot);

/* Works out the requests. Nothing is added afterwards. */
bool gp_plan_seal(struct gp_plan *plan);

/* Fills one value for each slot. */
void gp_plan_evaluate(const struct gp_plan *plan, const struct gp_frame *frame,
	int64_t process_started_ns, struct gp_value *values);

#endif
