#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/passes.h"
#include "cli/common/capture/table.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"
#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/log.h"
#include "counters/util/table.h"

#define FRAME_PASSES_MAX 1024
#define SIDE_MAX 1e6
#define TAIL_BYTES (1 << 20)
#define RARE_PRESENCE 0.1

/* A pass while the rows are read. */
struct entry {
	struct gp_pass_summary summary;
	size_t number, place; /* in the file's order, and in the frame's */
	size_t label_lead; /* of its label, in a majority vote */
	size_t last_span_row;
	struct entry *next; /* in the frame */
	UT_hash_handle hh;
};

struct reader {
	struct gp_table_reader *table;
	struct gp_passes *passes;
	size_t name, kind, width, height, colors, has_depth, label;
	size_t *figures; /* the table's column for each of ours */
	struct entry *by_name, **entries;
	bool in_order;
};

static void add_column(
	struct reader *reader, const char *name, const char *unit) {
	struct gp_passes *passes = reader->passes;
	reader->figures[passes->column_count] =
		gp_table_column(reader->table, name);
	passes->columns[passes->column_count++] =
		(struct gp_pass_column){.name = name, .unit = unit};
}

/* A counter is a column that the log has too. Others are somebody's notes. */
static void find_columns(
	struct reader *reader, const struct gp_capture *capture) {
	const struct gp_table_reader *table = reader->table;
	reader->name = gp_table_column(table, "pass");
	reader->kind = gp_table_column(table, "kind");
	reader->width = gp_table_column(table, "width");
	reader->height = gp_table_column(table, "height");
	reader->colors = gp_table_column(table, "colors");
	reader->has_depth = gp_table_column(table, "has_depth");
	reader->label = gp_table_column(table, "label");
	reader->figures =
		gp_alloc(capture->column_count, sizeof(*reader->figures));
	reader->passes->columns = gp_alloc(
		capture->column_count, sizeof(*reader->passes->columns));
	add_column(reader, "gpu_ms", "ms");
	add_column(reader, "draw_calls", "");
	for (size_t i = GP_FIRST_COUNTER; i < capture->column_count; i++) {
		const struct gp_capture_column *column = &capture->columns[i];
		size_t found = gp_table_column(table, column->name);
		if (found != GP_NO_COLUMN &&
			found != reader->figures[GP_PASS_GPU_MS] &&
			found != reader->figures[GP_PASS_DRAW_CALLS]) {
			add_column(reader, column->name, column->unit);
		}
	}
}

/* 0 if the cell is empty. */
static uint32_t read_count(
	struct gp_table_reader *table, size_t column, double most) {
	double value = gp_table_number(table, column);
	if (value < 0 || value > most) {
		gp_table_refuse(
			table, column, value < 0 ? "negative" : "too large");
		return 0;
	}
	return isnan(value) ? 0 : (uint32_t)value;
}

static struct gp_pass_shape read_shape(struct reader *reader) {
	struct gp_table_reader *table = reader->table;
	struct gp_pass_shape shape = {.kind = GP_PASS_WINDOW};
	const char *kind = gp_table_text(table, reader->kind);
	while (!gp_name_equals(gp_pass_kind_name(shape.kind), kind)) {
		if (shape.kind == GP_PASS_REST) {
			gp_table_refuse(table, reader->kind, "no kind of pass");
			break;
		}
		shape.kind++;
	}
	shape.width = read_count(table, reader->width, SIDE_MAX);
	shape.height = read_count(table, reader->height, SIDE_MAX);
	shape.color_count =
		(uint8_t)read_count(table, reader->colors, UINT8_MAX);
	shape.has_depth = read_count(table, reader->has_depth, 1) > 0;
	return shape;
}

/* NULL after a fault. */
static struct entry *find_entry(struct reader *reader) {
	const char *name = gp_table_text(reader->table, reader->name);
	struct entry *entry;
	HASH_FIND_STR(reader->by_name, name, entry);
	if (entry) {
		return entry;
	}
	if (*name == '\0' || strlen(name) >= GP_PASS_NAME_SIZE) {
		gp_table_refuse(reader->table, reader->name,
			*name ? "too long for a name" : "no name");
		return NULL;
	}
	entry = gp_alloc(1, sizeof(*entry));
	entry->number = reader->passes->count++;
	entry->summary.pass.shape = read_shape(reader);
	memcpy(entry->summary.name, name, strlen(name));
	HASH_ADD_STR(reader->by_name, summary.name, entry);
	return entry;
}

static void vote_for_label(struct entry *entry, const char *label) {
	char *leader = entry->summary.pass.label;
	if (entry->label_lead == 0) {
		snprintf(leader, GP_LABEL_SIZE, "%s", label);
	}
	if (strncmp(leader, label, GP_LABEL_SIZE - 1) == 0) {
		entry->label_lead++;
	} else {
		entry->label_lead--;
	}
}

static size_t span_row_at(const struct gp_passes *passes, size_t row) {
	return (size_t)gp_series_at(&passes->span_rows, row);
}

static void add_row(struct reader *reader, struct entry *entry) {
	struct gp_passes *passes = reader->passes;
	struct gp_table_reader *table = reader->table;
	vote_for_label(entry, gp_table_text(table, reader->label));
	reader->in_order &= passes->row_count == 0 ||
		span_row_at(passes, passes->row_count - 1) <= table->span_row;
	gp_series_append(&passes->span_rows, (double)table->span_row);
	gp_series_append(&passes->item_indices, (double)entry->number);
	for (size_t i = 0; i < passes->column_count; i++) {
		double value = gp_table_number(table, reader->figures[i]);
		if (i < GP_PASS_FIRST_COUNTER &&
			(value < 0 || value > UINT32_MAX)) {
			gp_table_refuse(table, reader->figures[i],
				value < 0 ? "negative" : "too large");
		}
		gp_series_append(&passes->columns[i].values, value);
	}
	passes->row_count++;
}

static int compare_rows(const void *left, const void *right, void *passes) {
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	size_t frame_a = span_row_at(passes, a),
	       frame_b = span_row_at(passes, b);
	if (frame_a != frame_b) {
		return frame_a < frame_b ? -1 : 1;
	}
	return (a > b) - (a < b);
}

static void rearrange(struct gp_series *series, const size_t *rows) {
	struct gp_series moved = {0};
	for (size_t i = 0; i < series->count; i++) {
		gp_series_append(&moved, gp_series_at(series, rows[i]));
	}
	gp_series_finish(series);
	*series = moved;
}

static void sort_rows(struct gp_passes *passes) {
	size_t *rows = gp_alloc(passes->row_count, sizeof(*rows));
	for (size_t i = 0; i < passes->row_count; i++) {
		rows[i] = i;
	}
	qsort_r(rows, passes->row_count, sizeof(*rows), compare_rows, passes);
	rearrange(&passes->span_rows, rows);
	rearrange(&passes->item_indices, rows);
	for (size_t i = 0; i < passes->column_count; i++) {
		rearrange(&passes->columns[i].values, rows);
	}
	free(rows);
}

/*
 * Links each pass in after the one that it first follows. It goes from the last
 * frame back, since the first ones load and are unlike the rest. NULL after a
 * message.
 */
static struct entry *link_entries(
	struct reader *reader, const struct gp_span *span) {
	struct gp_passes *passes = reader->passes;
	struct entry *first = NULL;
	for (size_t end = passes->row_count; end > 0; passes->frame_count++) {
		struct gp_pass_rows rows = gp_passes_of_frame(
			passes, span_row_at(passes, end - 1));
		struct entry **link = &first;
		for (size_t row = rows.first; row < rows.end; row++) {
			struct entry *entry =
				reader->entries[gp_passes_item_at(passes, row)];
			bool is_new = entry->summary.frames == 0;
			if (row - rows.first == FRAME_PASSES_MAX ||
				(!is_new &&
					entry->last_span_row ==
						rows.span_row)) {
				gp_log("%s: frame %.0f has one pass twice, or more than the limit of %d; going on without passes",
					reader->table->path,
					gp_span_at(span, GP_COLUMN_FRAME,
						rows.span_row),
					FRAME_PASSES_MAX);
				return NULL;
			}
			if (is_new) {
				entry->next = *link;
				*link = entry;
			}
			entry->summary.frames++;
			entry->last_span_row = rows.span_row;
			link = &entry->next;
		}
		end = rows.first;
	}
	return first;
}

static void list_items(struct reader *reader, struct entry *first) {
	struct gp_passes *passes = reader->passes;
	passes->items = gp_alloc(passes->count, sizeof(*passes->items));
	size_t place = 0;
	for (struct entry *entry = first; entry; entry = entry->next) {
		entry->place = place++;
		entry->summary.medians =
			gp_alloc(passes->column_count, sizeof(double));
		passes->items[entry->place] = entry->summary;
	}
	struct gp_series places = {0};
	for (size_t row = 0; row < passes->row_count; row++) {
		gp_series_append(&places,
			(double)reader->entries[gp_passes_item_at(passes, row)]
				->place);
	}
	gp_series_finish(&passes->item_indices);
	passes->item_indices = places;
}

double *gp_passes_by_item(const struct gp_passes *passes, size_t column) {
	double *values = gp_alloc(passes->row_count, sizeof(*values));
	size_t *next = gp_alloc(passes->count, sizeof(*next));
	for (size_t i = 1; i < passes->count; i++) {
		next[i] = next[i - 1] + passes->items[i - 1].frames;
	}
	for (size_t row = 0; row < passes->row_count; row++) {
		values[next[gp_passes_item_at(passes, row)]++] =
			gp_passes_value_at(passes, column, row);
	}
	free(next);
	return values;
}

/* Returns whether the column has any value. */
static bool take_medians(struct gp_passes *passes, size_t column) {
	double *values = gp_passes_by_item(passes, column), *next = values;
	bool any = false;
	for (size_t i = 0; i < passes->count; i++) {
		struct gp_pass_summary *item = &passes->items[i];
		size_t known = gp_keep_known(next, item->frames, next);
		item->medians[column] = gp_percentile(next, known, 50);
		next += item->frames;
		any |= known > 0;
	}
	free(values);
	return any;
}

/*
 * By default frames are picked by the clock, and so slow ones more often. Each
 * therefore stands for the frames up to the next, and the last for as many.
 */
static void estimate_presence(struct gp_passes *passes) {
	double weight = 1, total = 0;
	for (struct gp_pass_rows rows = {0};
		gp_passes_next_frame(passes, &rows);) {
		if (rows.end < passes->row_count) {
			weight = (double)(span_row_at(passes, rows.end) -
				rows.span_row);
		}
		total += weight;
		for (size_t row = rows.first; row < rows.end; row++) {
			passes->items[gp_passes_item_at(passes, row)]
				.presence += weight;
		}
	}
	for (size_t i = 0; i < passes->count; i++) {
		passes->items[i].presence /= total;
	}
}

static void summarise(struct gp_passes *passes) {
	estimate_presence(passes);
	passes->cost_column = GP_PASS_DRAW_CALLS;
	for (size_t i = passes->column_count; i-- > 0;) {
		const char *unit = passes->columns[i].unit;
		if (take_medians(passes, i) &&
			(i == GP_PASS_GPU_MS || strcmp(unit, "cycles") == 0)) {
			passes->cost_column = i;
		}
	}
	for (size_t i = 0; i < passes->count; i++) {
		struct gp_pass_summary *item = &passes->items[i];
		item->pass.draw_calls =
			(uint32_t)fmax(item->medians[GP_PASS_DRAW_CALLS], 0);
	}
}

static void require_columns(struct gp_table_reader *table) {
	static const char *const names[] = {
		"frame", "kind", "gpu_ms", "draw_calls"};
	for (size_t i = 0; i < GP_LENGTH(names) && !table->csv->failed; i++) {
		if (gp_table_column(table, names[i]) == GP_NO_COLUMN) {
			gp_csv_fail(table->csv, 1,
				"the header has no column '%s'", names[i]);
		}
	}
}

/* Closes the table. */
static struct gp_passes *read_table(
	struct gp_table_reader *table, const struct gp_span *span) {
	struct gp_passes *passes = gp_alloc(1, sizeof(*passes));
	struct reader reader = {
		.table = table, .passes = passes, .in_order = true};
	find_columns(&reader, span->capture);
	require_columns(table);
	while (gp_table_next(table)) {
		struct entry *entry = find_entry(&reader);
		if (entry) {
			add_row(&reader, entry);
		}
	}
	reader.entries = gp_alloc(passes->count, sizeof(struct entry *));
	for (struct entry *entry = reader.by_name; entry;
		entry = entry->hh.next) {
		reader.entries[entry->number] = entry;
	}
	HASH_CLEAR(hh, reader.by_name);
	if (!reader.in_order) {
		sort_rows(passes);
	}
	struct entry *first =
		table->csv->failed ? NULL : link_entries(&reader, span);
	gp_table_close(table);
	if (first) {
		list_items(&reader, first);
		summarise(passes);
	}
	for (size_t i = 0; i < passes->count; i++) {
		free(reader.entries[i]);
	}
	free(reader.entries);
	free(reader.figures);
	if (!first) {
		gp_passes_destroy(passes);
		return NULL;
	}
	return passes;
}

struct gp_passes *gp_passes_read(const struct gp_span *span) {
	struct gp_table_reader *table =
		gp_table_open(span, GP_FILE_PASSES, "pass");
	return table ? read_table(table, span) : NULL;
}

struct gp_passes *gp_passes_read_tail(const struct gp_span *span) {
	struct gp_table_reader *table =
		gp_table_open(span, GP_FILE_PASSES, "pass");
	if (!table) {
		return NULL;
	}
	gp_csv_skip_to_tail(table->csv, TAIL_BYTES);
	return read_table(table, span);
}

void gp_passes_destroy(struct gp_passes *passes) {
	if (!passes) {
		return;
	}
	for (size_t i = 0; passes->items && i < passes->count; i++) {
		free(passes->items[i].medians);
	}
	for (size_t i = 0; i < passes->column_count; i++) {
		gp_series_finish(&passes->columns[i].values);
	}
	gp_series_finish(&passes->span_rows);
	gp_series_finish(&passes->item_indices);
	free(passes->columns);
	free(passes->items);
	free(passes);
}

static struct gp_pass_rows rows_from(
	const struct gp_passes *passes, size_t first, size_t span_row) {
	struct gp_pass_rows rows = {
		.span_row = span_row, .first = first, .end = first};
	while (rows.end < passes->row_count &&
		span_row_at(passes, rows.end) == span_row) {
		rows.end++;
	}
	return rows;
}

bool gp_passes_next_frame(
	const struct gp_passes *passes, struct gp_pass_rows *rows) {
	if (rows->end == passes->row_count) {
		return false;
	}
	*rows = rows_from(passes, rows->end, span_row_at(passes, rows->end));
	return true;
}

struct gp_pass_rows gp_passes_of_frame(
	const struct gp_passes *passes, size_t span_row) {
	size_t first = GP_BISECT(
		i, 0, passes->row_count, span_row_at(passes, i) < span_row);
	return rows_from(passes, first, span_row);
}

bool gp_pass_is_rare(
	const struct gp_passes *passes, const struct gp_pass_summary *item) {
	return item->presence < RARE_PRESENCE ||
		(item->frames == 1 && passes->frame_count > 2);
}

char *gp_pass_full_name(const struct gp_pass_summary *item) {
	const char *label = item->pass.label;
	return gp_format("%s%s%s", label, *label ? ": " : "", item->name);
}
