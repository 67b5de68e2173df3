#include <stdlib.h>
#include <string.h>

#include "counters/name.h"
#include "counters/times.h"
#include "counters/util/array.h"
#include "counters/util/number.h"
#include "shim/record/pass_table.h"
#include "shim/record/row.h"

static const char own_columns[][12] = {"frame", "surface", "pass", "kind",
	"width", "height", "colors", "has_depth", "label", "gpu_ms",
	"draw_calls"};

struct pass_table {
	struct gp_table base;
	const struct gp_plan *plan;
	struct gp_row_layout *counters; /* NULL if there are none */
	struct gp_value values[];
};

static char *put_count_cell(char *out, uint64_t count, bool is_known) {
	if (is_known && count < 10) {
		*out++ = (char)('0' + count);
	} else if (is_known) {
		out = gp_put_count(out, count);
	}
	*out++ = ',';
	return out;
}

static char *put_description(char *out, const struct gp_pass_result *result) {
	const struct gp_pass_shape *shape = &result->pass->shape;
	bool has_attachments = shape->color_count > 0 || shape->has_depth;
	out = stpcpy(out, result->name);
	*out++ = ',';
	out = stpcpy(out, gp_pass_kind_name(shape->kind));
	*out++ = ',';
	out = put_count_cell(out, shape->width, shape->width != 0);
	out = put_count_cell(out, shape->height, shape->width != 0);
	out = put_count_cell(out, shape->color_count, has_attachments);
	out = put_count_cell(out, shape->has_depth, has_attachments);
	out = gp_row_put_text(out, result->pass->label);
	*out++ = ',';
	return out;
}

static char *put_row(struct gp_table *base, const struct gp_frame *frame,
	size_t index, char *out) {
	if (index == frame->pass_count) {
		return NULL;
	}
	struct pass_table *table =
		GP_CONTAINER_OF(base, struct pass_table, base);
	const struct gp_pass_result *result = &frame->passes[index];
	out = put_count_cell(out, frame->number, true);
	out = put_count_cell(out, frame->surface, true);
	out = put_description(out, result);
	if (result->gpu_ms.kind == GP_VALUE_REAL) {
		out = gp_put_thousandths(out, result->gpu_ms.real);
	}
	*out++ = ',';
	out = put_count_cell(out, result->pass->draw_calls, true);
	if (!table->counters) {
		out[-1] = '\n';
		return out;
	}
	gp_plan_evaluate(table->plan, result->row, 0, table->values);
	return gp_row_put(out, table->counters, table->values);
}

/* A formula can be cut if all of its inputs can, and those come before it. */
static void find_cut_slots(const struct gp_plan *plan, bool *can_cut) {
	for (size_t i = GP_TIME_COLUMNS; i < plan->slot_count; i++) {
		const struct gp_formula *formula = plan->slots[i].formula;
		can_cut[i] = formula || gp_can_cut(plan->slots[i].counter);
		for (size_t at = 0; formula && at < formula->step_count; at++) {
			if (formula->steps[at].operation == GP_FORMULA_SLOT) {
				can_cut[i] &= can_cut[formula->steps[at].slot];
			}
		}
	}
}

static bool is_own_column(const char *name) {
	for (size_t i = 0; i < GP_LENGTH(own_columns); i++) {
		if (gp_name_equals(name, own_columns[i])) {
			return true;
		}
	}
	return false;
}

/* The plan with only the columns that a pass has, which the caller frees. */
static struct gp_plan narrow(const struct gp_plan *plan) {
	struct gp_plan cut = {
		.columns = calloc(plan->column_count, sizeof(*cut.columns))};
	bool *can_cut = calloc(plan->slot_count, sizeof(*can_cut));
	if (cut.columns && can_cut) {
		find_cut_slots(plan, can_cut);
		for (size_t i = 0; i < plan->column_count; i++) {
			const struct gp_column *column = &plan->columns[i];
			if (can_cut[column->slot] &&
				!is_own_column(column->counter->name)) {
				cut.columns[cut.column_count++] = *column;
			}
		}
	}
	free(can_cut);
	return cut;
}

static void put_header(char *out, const struct gp_plan *counters) {
	for (size_t i = 0; i < GP_LENGTH(own_columns); i++) {
		out = stpcpy(stpcpy(out, own_columns[i]), ",");
	}
	*gp_row_put_header(out, counters) = '\0';
}

struct gp_table *gp_pass_table_create(
	const struct gp_plan *plan, bool with_counters) {
	struct gp_plan counters =
		with_counters ? narrow(plan) : (struct gp_plan){0};
	size_t max_length = GP_LENGTH(own_columns) * (GP_NUMBER_MAX + 1) +
		GP_PASS_NAME_SIZE + GP_TEXT_CELL_MAX(GP_LABEL_SIZE) +
		gp_row_max_length(&counters);
	struct pass_table *table = calloc(1,
		sizeof(*table) + plan->slot_count * sizeof(table->values[0]));
	char *header = malloc(max_length);
	struct gp_row_layout *layout = counters.column_count > 0
		? gp_row_layout_create(&counters)
		: NULL;
	if (!table || !header || (counters.column_count > 0 && !layout)) {
		free(table);
		free(header);
		free(layout);
		free(counters.columns);
		return NULL;
	}
	put_header(header, &counters);
	free(counters.columns);
	table->plan = plan;
	table->counters = layout;
	table->base = (struct gp_table){
		.kind = GP_FILE_PASSES,
		.header = header,
		.max_length = max_length,
		.put_row = put_row,
	};
	return &table->base;
}
