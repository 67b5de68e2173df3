#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/events.h"
#include "cli/common/capture/table.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "counters/util/clock.h"
#include "counters/util/text.h"

#define CALL_NAME_SIZE 96

/* Over a day, and small enough for any sum of them in nanoseconds. */
#define MOST_MS 1e8

/* Far above what the shim writes, and few enough to compare each with each. */
#define MOST_PER_FRAME 256

/* A spreadsheet may have rounded the times. */
#define ROUNDING_S 0.01
#define FRAMES_CHECKED 200

enum field {
	CALL,
	KIND,
	TIME_S,
	MS,
	USUAL_MS,
	CALLS,
	BACKGROUND,
	THREAD,
	OBJECT,
	ID,
	HASH,
	WIDTH,
	HEIGHT,
	DEPTH,
	FORMAT,
	BYTES,
	LABEL,
	FIELDS,
};

static const char *const headings[FIELDS] = {"call", "kind", "time_s", "ms",
	"usual_ms", "calls", "background", "thread", "object", "id", "hash",
	"width", "height", "depth", "format", "bytes", "label"};

struct reader {
	struct gp_table_reader *table;
	size_t columns[FIELDS];
};

struct placed_call {
	size_t row;
	char *name;
	struct gp_slow_call call;
};

static const char *text_of(const struct reader *reader, enum field field) {
	return gp_table_text(reader->table, reader->columns[field]);
}

/* An empty cell is 0. */
static double amount_of(
	const struct reader *reader, enum field field, double most) {
	double value = gp_table_number(reader->table, reader->columns[field]);
	if (value < 0 || value > most) {
		gp_table_refuse(
			reader->table, reader->columns[field], "out of range");
		return 0;
	}
	return isnan(value) ? 0 : value;
}

static uint32_t count_of(const struct reader *reader, enum field field) {
	return (uint32_t)amount_of(reader, field, UINT32_MAX);
}

/* A double would round these. One that a spreadsheet has rounded is unknown. */
static uint64_t identifier_of(
	const struct reader *reader, enum field field, int base) {
	char *end = NULL;
	uint64_t value = strtoull(text_of(reader, field), &end, base);
	/* pandas saves 13 as 13.0 in a column that has empty cells. */
	if (*end == '.' || *end == ',') {
		end += 1 + strspn(end + 1, "0");
	}
	return *end == '\0' ? value : 0;
}

static void copy_text(
	char *out, size_t size, const struct reader *reader, enum field field) {
	gp_copy_plain(out, size, text_of(reader, field), -1);
}

static struct gp_object read_object(const struct reader *reader) {
	struct gp_object object = {
		.hash = identifier_of(reader, HASH, 16),
		.width = count_of(reader, WIDTH),
		.height = count_of(reader, HEIGHT),
		.depth = count_of(reader, DEPTH),
		.bytes = (uint64_t)amount_of(reader, BYTES, 0x1p63),
	};
	for (enum gp_object_type type = GP_OBJECT_NONE + 1;
		type < GP_OBJECT_TYPES; type++) {
		if (gp_name_equals(text_of(reader, OBJECT),
			    gp_object_type_name(type))) {
			object.type = type;
			object.id = identifier_of(reader, ID, 10);
		}
	}
	copy_text(object.format, sizeof(object.format), reader, FORMAT);
	copy_text(object.label, sizeof(object.label), reader, LABEL);
	return object;
}

static struct placed_call read_call(const struct reader *reader) {
	char name[CALL_NAME_SIZE];
	copy_text(name, sizeof(name), reader, CALL);
	double ms = amount_of(reader, MS, MOST_MS);
	uint32_t calls = count_of(reader, CALLS);
	struct gp_slow_call call = {
		.event = {.ns = llround(ms * (double)GP_NS_PER_MS),
			.object = read_object(reader)},
		.time_s = amount_of(reader, TIME_S, GP_BASE_VALUE_MAX),
		.usual_ms = fmin(amount_of(reader, USUAL_MS, MOST_MS), ms),
		.calls = calls > 0 ? calls : 1,
		.thread = count_of(reader, THREAD),
		.background = count_of(reader, BACKGROUND) != 0,
	};
	for (enum gp_event_kind kind = 0; kind < GP_EVENT_KINDS; kind++) {
		if (gp_name_equals(
			    text_of(reader, KIND), gp_event_kind_name(kind))) {
			call.event.kind = kind;
		}
	}
	return (struct placed_call){.row = reader->table->span_row,
		.name = gp_format("%s", name),
		.call = call};
}

static int compare_places(const void *left, const void *right) {
	const struct placed_call *a = left, *b = right;
	if (a->row != b->row) {
		return a->row < b->row ? -1 : 1;
	}
	return (a->call.time_s > b->call.time_s) -
		(a->call.time_s < b->call.time_s);
}

static struct gp_events put_in_order(struct placed_call *placed, size_t count) {
	if (count > 0) {
		qsort(placed, count, sizeof(*placed), compare_places);
	}
	struct gp_events events = {
		.count = count,
		.calls = gp_alloc(count, sizeof(*events.calls)),
		.rows = gp_alloc(count, sizeof(*events.rows)),
		.names = gp_alloc(count, sizeof(*events.names)),
	};
	for (size_t i = 0; i < count; i++) {
		events.calls[i] = placed[i].call;
		events.calls[i].event.call = events.names[i] = placed[i].name;
		events.rows[i] = placed[i].row;
	}
	return events;
}

/* False if the capture has no such table. */
static bool open_reader(struct reader *reader, const struct gp_span *span) {
	struct gp_table_reader *table =
		gp_table_open(span, GP_FILE_EVENTS, "call");
	if (!table) {
		return false;
	}
	reader->table = table;
	for (enum field field = 0; field < FIELDS; field++) {
		reader->columns[field] =
			gp_table_column(table, headings[field]);
	}
	if (gp_table_column(table, "frame") == GP_NO_COLUMN ||
		reader->columns[MS] == GP_NO_COLUMN ||
		reader->columns[TIME_S] == GP_NO_COLUMN) {
		gp_csv_fail(table->csv, table->csv->line_number,
			"the header needs the columns frame, time_s and ms");
	}
	return true;
}

struct gp_events gp_events_read(
	const struct gp_span *span, const bool *wanted) {
	struct reader reader;
	if (!open_reader(&reader, span)) {
		return (struct gp_events){0};
	}
	uint16_t *frame_counts = gp_alloc(span->count, sizeof(*frame_counts));
	struct placed_call *placed = NULL;
	size_t count = 0;
	while (gp_table_next(reader.table)) {
		size_t row = reader.table->span_row;
		if (wanted && !wanted[row]) {
			continue;
		}
		frame_counts[row]++;
		if (frame_counts[row] > MOST_PER_FRAME) {
			gp_csv_fail(reader.table->csv,
				reader.table->csv->line_number,
				"one frame has more than %d rows",
				MOST_PER_FRAME);
		}
		GP_PUSH(placed, count, read_call(&reader));
	}
	struct gp_events events = put_in_order(placed, count);
	free(placed);
	free(frame_counts);
	if (!gp_table_close(reader.table)) {
		gp_events_finish(&events);
	}
	return events;
}

bool gp_events_are_of_another_run(const struct gp_capture *capture) {
	struct gp_span span = gp_span_of_surface(
		capture, &capture->timeline, &GP_SPAN_REQUEST_ALL);
	struct reader reader;
	if (!open_reader(&reader, &span)) {
		return false;
	}
	const double *time_s = gp_span_time_s(&span);
	const double *frame_ms = gp_span_frame_ms(&span);
	size_t frames = 0, misfits = 0, row = SIZE_MAX;
	while (frames < FRAMES_CHECKED && gp_table_next(reader.table)) {
		/* Another thread's call may count in a later frame. */
		if (reader.table->span_row == row ||
			count_of(&reader, BACKGROUND) != 0) {
			continue;
		}
		row = reader.table->span_row;
		double from_s = amount_of(&reader, TIME_S, GP_BASE_VALUE_MAX);
		double until_s = from_s + amount_of(&reader, MS, MOST_MS) / 1e3;
		frames++;
		misfits += from_s > time_s[row] + ROUNDING_S ||
			until_s <
				time_s[row] - frame_ms[row] / 1e3 - ROUNDING_S;
	}
	return gp_table_close(reader.table) && misfits > 1 &&
		2 * misfits > frames;
}

void gp_events_finish(struct gp_events *events) {
	for (size_t i = 0; i < events->count; i++) {
		free(events->names[i]);
	}
	free(events->names);
	free(events->calls);
	free(events->rows);
	*events = (struct gp_events){0};
}

const struct gp_slow_call *gp_events_of_row(
	const struct gp_events *events, size_t row, size_t *count) {
	size_t first = GP_BISECT(i, 0, events->count, events->rows[i] < row);
	*count = 0;
	while (first + *count < events->count &&
		events->rows[first + *count] == row) {
		++*count;
	}
	return *count > 0 ? &events->calls[first] : NULL;
}
