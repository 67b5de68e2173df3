#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "counters/util/capture_file.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"
#include "shim/record/backlog.h"
#include "shim/record/logger.h"
#include "shim/record/process.h"
#include "shim/record/row.h"

#define BATCH_BYTES 16384
#define MAX_MARKS 10000
#define SIDECAR_PERIOD_NS GP_NS_PER_S
#define UNENDED_PERIOD_NS (100 * GP_NS_PER_MS)

/* Measuring starts this long before a delay ends, so the first row is full. */
#define LEAD_NS GP_NS_PER_S

/* In a shorter log an empty column needs no explaining. */
#define TELLING_ROWS 50
#define TELLING_NS (2 * GP_NS_PER_S)

/* Frames whose swap returns in this time are logged. */
struct window {
	int64_t from_ns, until_ns;
};

struct gp_logger {
	struct gp_sink sink;
	const struct gp_settings *settings;
	struct gp_row_layout *layout;
	enum {
		LOG_UNOPENED,
		LOG_OPEN,
		LOG_ENDED,
	} state;
	struct window window;
	struct window earlier; /* its last rows may still be on their way */
	struct gp_backlog backlog;
	size_t placed_marks;
	int64_t sidecar_due_ns;
	int64_t first_row_ns, last_row_ns;
	size_t unfilled_count; /* of sidecar.empty_columns */
	struct gp_log_file file;
	struct gp_sidecar sidecar;
	struct gp_table_file *tables;
	size_t table_count;
	char *stacks_path; /* NULL unless 'gpuprof run' may write there */
	int64_t stacks_size; /* negative until it is measured after a tick */
	_Atomic uint32_t row_count; /* in the file or the batch */
	_Atomic uint32_t written_count; /* in the file */
	size_t batch_length;
	char batch[]; /* BATCH_BYTES, and room for the line that passes them */
};

static struct gp_logger *logger_of(struct gp_sink *sink) {
	return GP_CONTAINER_OF(sink, struct gp_logger, sink);
}

static struct window window_from(
	const struct gp_logger *logger, int64_t from_ns) {
	int64_t duration = logger->settings->duration_ns;
	return (struct window){from_ns,
		duration == GP_FOREVER ? GP_FOREVER : from_ns + duration};
}

static bool is_inside(struct window window, int64_t ns) {
	return ns >= window.from_ns && ns < window.until_ns;
}

static bool has_file(const struct gp_logger *logger) {
	return logger->file.size > 0 && !logger->file.is_stream;
}

static void cut_short(
	struct gp_logger *logger, const char *what, const char *cure) {
	if (logger->state == LOG_ENDED) {
		return;
	}
	logger->state = LOG_ENDED;
	logger->sidecar_due_ns = 0;
	/* A deleted file takes up space until it is closed. */
	if (!gp_log_file_is_at_path(&logger->file)) {
		gp_fd_close(&logger->file.fd);
	}
	snprintf(logger->sidecar.cut_short, sizeof(logger->sidecar.cut_short),
		"%s", what);
	gp_log("%s %s; logging stops (%s)", logger->file.path, what, cure);
}

/* Only a batch that goes out in parts needs its lines counted. */
static void note_written(struct gp_logger *logger, size_t from, size_t until) {
	if (until == logger->batch_length) {
		logger->written_count = logger->row_count;
		return;
	}
	const char *line = logger->batch + from, *end = logger->batch + until;
	while (line < end) {
		line = (const char *)rawmemchr(line, '\n') + 1;
		logger->written_count++;
	}
}

static void write_batch(struct gp_logger *logger) {
	size_t done = 0;
	do {
		const char *fate =
			gp_log_file_check(&logger->file, O_WRONLY | O_APPEND);
		if (fate) {
			cut_short(logger, fate,
				"leave the log in place while the game runs");
			break;
		}
		size_t length = gp_log_file_append(&logger->file,
			logger->batch + done, logger->batch_length - done);
		int error = errno;
		note_written(logger, done, done + length);
		done += length;
		/* The game may have closed it since the check. */
		if (length == 0 && done < logger->batch_length &&
			gp_fd_is_intact(&logger->file.fd)) {
			char what[sizeof(logger->sidecar.cut_short)];
			snprintf(what, sizeof(what), "could not be written: %s",
				strerror(error));
			cut_short(logger, what,
				error == EPIPE
					? "keep its reader running"
					: "free some space, or set GPUPROF_OUTPUT");
			break;
		}
	} while (done < logger->batch_length);
	logger->batch_length = 0;
	/* After the log, so that a kill leaves no row without its frame. */
	for (size_t i = 0; i < logger->table_count; i++) {
		if (logger->state == LOG_OPEN && logger->tables[i].length > 0) {
			gp_table_file_write(&logger->tables[i]);
		}
	}
}

static void update_sidecar(struct gp_logger *logger) {
	bool is_telling = logger->row_count >= TELLING_ROWS &&
		logger->last_row_ns - logger->first_row_ns >= TELLING_NS;
	logger->sidecar.empty_column_count =
		is_telling ? logger->unfilled_count : 0;
	logger->sidecar_due_ns = gp_now_ns() + SIDECAR_PERIOD_NS;
	if (has_file(logger)) {
		gp_sidecar_update(&logger->sidecar, &logger->file);
	}
}

/* A frame counts for as long as it would have been logged. */
static void note_unended_frame(struct gp_logger *logger) {
	int64_t now_ns = gp_now_ns(), until_ns = logger->window.until_ns;
	struct gp_unended unended = {0}, *noted = &logger->sidecar.unended;
	if (logger->state == LOG_OPEN && now_ns >= logger->window.from_ns) {
		unended = gp_unended_at(now_ns < until_ns ? now_ns : until_ns);
	}
	if (unended.from_ns != noted->from_ns ||
		unended.lasted_ns >= noted->lasted_ns + UNENDED_PERIOD_NS) {
		*noted = unended;
		logger->sidecar_due_ns = 0;
	}
}

/* A file that has the name already is someone else's. */
static void expect_stacks(struct gp_logger *logger) {
	char path[PATH_MAX];
	if (logger->settings->notify && has_file(logger) &&
		gp_capture_file_usual_name(
			path, logger->file.path, GP_FILE_STACKS) &&
		access(path, F_OK) != 0) {
		logger->stacks_path = strdup(path);
	}
}

static int64_t stacks_size(struct gp_logger *logger) {
	if (logger->stacks_size < 0) {
		struct stat status;
		bool exists = logger->stacks_path &&
			stat(logger->stacks_path, &status) == 0;
		logger->stacks_size = exists ? status.st_size : 0;
	}
	return logger->stacks_size;
}

static void open_log(struct gp_logger *logger) {
	if (!gp_log_file_open(&logger->file, logger->settings)) {
		logger->state = LOG_ENDED;
		return;
	}
	logger->state = LOG_OPEN;
	logger->batch_length = (size_t)(gp_row_put_header(logger->batch,
						logger->sidecar.plan) -
		logger->batch);
	write_batch(logger);
	for (size_t i = 0; has_file(logger) && i < logger->table_count; i++) {
		gp_table_file_open(&logger->tables[i], logger->file.path);
	}
	expect_stacks(logger);
	update_sidecar(logger);
}

static bool logger_wants_frames(struct gp_sink *sink) {
	const struct gp_logger *logger = logger_of(sink);
	struct window measured = logger->window;
	measured.from_ns -= LEAD_NS;
	return logger->state != LOG_ENDED &&
		(logger->settings->keep_ns > 0 ||
			is_inside(measured, gp_now_ns()));
}

static void place_marks(
	struct gp_logger *logger, const struct gp_frame_lines *frame) {
	for (; logger->placed_marks < logger->sidecar.mark_count;
		logger->placed_marks++) {
		struct gp_mark *mark =
			&logger->sidecar.marks[logger->placed_marks];
		if (mark->ns > frame->ns) {
			return;
		}
		mark->surface = frame->surface;
		mark->frame = frame->number;
		if (logger->sidecar.current_marks > logger->placed_marks) {
			logger->sidecar.current_marks = logger->placed_marks;
		}
		logger->sidecar_due_ns = 0;
	}
}

static void note_filled_columns(
	struct gp_logger *logger, const struct gp_value *values) {
	size_t *columns = logger->sidecar.empty_columns, count = 0;
	for (size_t i = 0; i < logger->unfilled_count; i++) {
		size_t slot = logger->sidecar.plan->columns[columns[i]].slot;
		if (values[slot].kind == GP_VALUE_ABSENT) {
			columns[count++] = columns[i];
		}
	}
	logger->unfilled_count = count;
}

/*
 * A frame's lines are first put at the ends of the batch and of each table's
 * lines. From there they are logged, or moved to the backlog, or taken back.
 */
static void take_back(
	struct gp_logger *logger, const struct gp_frame_lines *lines) {
	logger->batch_length -= lines->lengths[0];
	for (size_t i = 0; i < logger->table_count; i++) {
		logger->tables[i].length -= lines->lengths[1 + i];
	}
}

static bool is_over_limit(struct gp_logger *logger) {
	int64_t size = logger->file.size + (int64_t)logger->batch_length +
		stacks_size(logger);
	for (size_t i = 0; i < logger->table_count; i++) {
		const struct gp_table_file *table = &logger->tables[i];
		size += table->file.size + (int64_t)table->length;
	}
	return size > logger->settings->max_bytes && !logger->file.is_stream;
}

static void log_lines(
	struct gp_logger *logger, const struct gp_frame_lines *lines) {
	if (is_over_limit(logger)) {
		take_back(logger, lines);
		write_batch(logger);
		cut_short(logger, "reached the size limit",
			"raise GPUPROF_MAX_MB, or set it to 0");
		return;
	}
	place_marks(logger, lines);
	logger->first_row_ns =
		logger->row_count == 0 ? lines->ns : logger->first_row_ns;
	logger->last_row_ns = lines->ns;
	logger->row_count++;
	if (logger->batch_length >= BATCH_BYTES) {
		write_batch(logger);
	}
}

static void keep_lines(struct gp_logger *logger, struct gp_frame_lines *lines) {
	/* Lines that are not the frame's stay, to be written with the batch. */
	for (size_t i = 0; i < logger->table_count; i++) {
		if (logger->tables[i].table->serves_later_frames &&
			lines->lengths[1 + i] > 0 && !is_over_limit(logger)) {
			lines->lengths[1 + i] = 0;
		}
	}
	take_back(logger, lines);
	char *text = gp_backlog_add(
		&logger->backlog, lines, logger->settings->keep_ns);
	if (!text) {
		return;
	}
	text = mempcpy(
		text, logger->batch + logger->batch_length, lines->lengths[0]);
	for (size_t i = 0; i < logger->table_count; i++) {
		const struct gp_table_file *table = &logger->tables[i];
		if (lines->lengths[1 + i] > 0) {
			text = mempcpy(text, table->lines + table->length,
				lines->lengths[1 + i]);
		}
	}
}

static void log_kept_frame(
	struct gp_logger *logger, struct gp_kept_frame *frame) {
	uint32_t *lengths = frame->lines.lengths;
	memcpy(logger->batch + logger->batch_length, frame->text, lengths[0]);
	logger->batch_length += lengths[0];
	const char *text = frame->text + lengths[0];
	for (size_t i = 0; i < logger->table_count; i++) {
		size_t added = gp_table_file_add_text(
			&logger->tables[i], text, lengths[1 + i]);
		text += lengths[1 + i];
		lengths[1 + i] = (uint32_t)added;
	}
	log_lines(logger, &frame->lines);
}

static bool is_logged(const struct gp_logger *logger, int64_t ns) {
	return is_inside(logger->window, ns) || is_inside(logger->earlier, ns);
}

static void logger_take(struct gp_sink *sink, const struct gp_frame *frame,
	const struct gp_value *values) {
	struct gp_logger *logger = logger_of(sink);
	struct gp_frame_lines lines = {.ns = frame->swap_returned_ns,
		.number = frame->number,
		.surface = frame->surface};
	bool logged = is_logged(logger, lines.ns);
	if (logger->state != LOG_OPEN ||
		(!logged && logger->settings->keep_ns == 0)) {
		return;
	}
	char *start = logger->batch + logger->batch_length;
	lines.lengths[0] =
		(uint32_t)(gp_row_put(start, logger->layout, values) - start);
	logger->batch_length += lines.lengths[0];
	for (size_t i = 0; i < logger->table_count; i++) {
		lines.lengths[1 + i] =
			(uint32_t)gp_table_file_add(&logger->tables[i], frame);
	}
	note_filled_columns(logger, values);
	if (logged) {
		log_lines(logger, &lines);
	} else {
		keep_lines(logger, &lines);
	}
}

/* The log only ever grows, so a row that may yet change goes in the sidecar. */
static void logger_preview(struct gp_sink *sink, const struct gp_frame *frame,
	const struct gp_value *values) {
	struct gp_logger *logger = logger_of(sink);
	struct gp_sidecar *sidecar = &logger->sidecar;
	size_t length = sidecar->waiting_length;
	if (logger->state != LOG_OPEN ||
		!is_logged(logger, frame->swap_returned_ns)) {
		return;
	}
	char *rows = realloc(sidecar->waiting_rows,
		length + 2 * gp_row_max_length(sidecar->plan) + 1);
	if (!rows) {
		return;
	}
	char *end = length > 0 ? rows + length
			       : gp_row_put_header(rows, sidecar->plan);
	end = gp_row_put(end, logger->layout, values);
	*end = '\0';
	sidecar->waiting_rows = rows;
	sidecar->waiting_length = (size_t)(end - rows);
}

static void logger_tick(struct gp_sink *sink, uint64_t dropped_rows) {
	struct gp_logger *logger = logger_of(sink);
	if (logger->state == LOG_UNOPENED) {
		open_log(logger);
	}
	if (logger->state == LOG_OPEN) {
		write_batch(logger);
		logger->stacks_size = -1;
	}
	logger->sidecar.dropped_rows = dropped_rows;
	note_unended_frame(logger);
	if (gp_now_ns() >= logger->sidecar_due_ns) {
		update_sidecar(logger);
	}
	logger->sidecar.waiting_length = 0;
}

/* Neighbouring columns that are empty for one reason share a message. */
static void logger_finish(struct gp_sink *sink) {
	struct gp_logger *logger = logger_of(sink);
	struct gp_sidecar *sidecar = &logger->sidecar;
	sidecar->finished = true;
	sidecar->unended = (struct gp_unended){0};
	update_sidecar(logger);
	const struct gp_column *columns = sidecar->plan->columns;
	for (size_t i = 0, next; i < sidecar->empty_column_count; i = next) {
		const struct gp_counter *counter =
			columns[sidecar->empty_columns[i]].counter;
		const char *why = gp_why_empty(counter);
		next = i + 1;
		while (next < sidecar->empty_column_count &&
			gp_why_empty(columns[sidecar->empty_columns[next]]
					.counter) == why) {
			next++;
		}
		if (gp_is_explained(counter)) {
			continue;
		}
		if (next == i + 1) {
			gp_log("%s stayed empty: %s", counter->name, why);
		} else {
			gp_log("%s and %zu more columns stayed empty: %s",
				counter->name, next - i - 1, why);
		}
	}
}

static uint32_t logger_unwritten_rows(struct gp_sink *sink) {
	const struct gp_logger *logger = logger_of(sink);
	uint32_t written_count = logger->written_count;
	return logger->row_count - written_count;
}

static void logger_abandon(struct gp_sink *sink) {
	struct gp_logger *logger = logger_of(sink);
	gp_fd_close(&logger->file.fd);
	gp_fd_close(&logger->sidecar.file.fd);
	for (size_t i = 0; i < logger->table_count; i++) {
		gp_fd_close(&logger->tables[i].file.fd);
	}
}

static const struct gp_sink_impl logger_impl = {
	.wants_frames = logger_wants_frames,
	.take = logger_take,
	.preview = logger_preview,
	.tick = logger_tick,
	.finish = logger_finish,
	.unwritten_rows = logger_unwritten_rows,
	.abandon = logger_abandon,
};

struct gp_logger *gp_logger_create(const struct gp_plan *plan,
	const struct gp_settings *settings,
	const struct gp_log_origin *origin) {
	struct gp_logger *logger =
		malloc(sizeof(*logger) + BATCH_BYTES + gp_row_max_length(plan));
	struct gp_row_layout *layout = gp_row_layout_create(plan);
	size_t *columns = calloc(plan->column_count, sizeof(*columns));
	if (!logger || !layout || !columns) {
		free(logger);
		free(layout);
		free(columns);
		return NULL;
	}
	for (size_t i = 0; i < plan->column_count; i++) {
		columns[i] = i;
	}
	*logger = (struct gp_logger){.unfilled_count = plan->column_count};
	logger->layout = layout;
	logger->sink.impl = &logger_impl;
	logger->settings = settings;
	logger->sidecar = (struct gp_sidecar){.plan = plan,
		.origin = origin,
		.settings = settings,
		.empty_columns = columns};
	logger->state =
		gp_output_is_none(settings->output) ? LOG_ENDED : LOG_UNOPENED;
	if (!settings->hold) {
		logger->window = window_from(
			logger, gp_process()->started_ns + settings->delay_ns);
	}
	return logger;
}

struct gp_sink *gp_logger_sink(struct gp_logger *logger) {
	return &logger->sink;
}

void gp_logger_add_table(struct gp_logger *logger, struct gp_table *table) {
	struct gp_table_file *tables =
		table ? GP_GROW(logger->tables, logger->table_count) : NULL;
	if (tables) {
		logger->tables = tables;
		tables[logger->table_count++] =
			(struct gp_table_file){.table = table};
	}
}

bool gp_logger_is_logging(const struct gp_logger *logger) {
	return logger->state == LOG_OPEN &&
		is_inside(logger->window, gp_now_ns());
}

enum gp_log_state gp_logger_state(const struct gp_logger *logger) {
	if (logger->state != LOG_OPEN) {
		return GP_LOG_NONE;
	}
	return gp_logger_is_logging(logger) ? GP_LOG_RECORDING : GP_LOG_HELD;
}

size_t gp_logger_mark_count(const struct gp_logger *logger) {
	return logger->sidecar.mark_count;
}

const char *gp_logger_path(const struct gp_logger *logger) {
	return has_file(logger) ? logger->file.path : "";
}

const char *gp_logger_start(struct gp_logger *logger) {
	if (logger->state != LOG_OPEN) {
		return gp_output_is_none(logger->settings->output)
			? "it was started with GPUPROF_OUTPUT=none"
			: "its log is full or cannot be written; see the game's messages";
	}
	if (!gp_logger_is_logging(logger)) {
		gp_logger_stop(logger);
		logger->earlier = logger->window;
		logger->window = window_from(logger, gp_now_ns());
	}
	/* Frames that are still on their way come after the kept ones. */
	if (logger->settings->keep_ns > 0) {
		logger->window.from_ns = 0;
	}
	while (logger->backlog.oldest) {
		if (logger->state == LOG_OPEN) {
			log_kept_frame(logger, logger->backlog.oldest);
		}
		gp_backlog_drop_oldest(&logger->backlog);
	}
	return NULL;
}

void gp_logger_stop(struct gp_logger *logger) {
	int64_t now = gp_now_ns();
	if (logger->window.until_ns > now) {
		logger->window.until_ns = now;
	}
}

const char *gp_logger_mark(struct gp_logger *logger, const char *label) {
	struct gp_sidecar *sidecar = &logger->sidecar;
	if (!has_file(logger)) {
		return "marks are kept beside a log file, and it has none";
	}
	struct gp_mark *marks = sidecar->mark_count < MAX_MARKS
		? GP_GROW(sidecar->marks, sidecar->mark_count)
		: NULL;
	if (!marks) {
		return "its log has no room for more marks";
	}
	sidecar->marks = marks;
	marks[sidecar->mark_count++] =
		(struct gp_mark){.ns = gp_now_ns(), .label = strdup(label)};
	logger->sidecar_due_ns = 0;
	return NULL;
}
