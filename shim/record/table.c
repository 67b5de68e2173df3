#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/log.h"
#include "shim/record/table.h"

static void end_table(struct gp_table_file *file, const char *why) {
	gp_log("%s ends here, and the log goes on without it: %s",
		file->file.path, why);
	gp_fd_close(&file->file.fd);
	file->is_open = false;
	file->length = 0;
}

static bool reserve(struct gp_table_file *file, size_t more) {
	size_t needed = file->length + more;
	if (needed <= file->capacity) {
		return true;
	}
	char *lines = realloc(file->lines, 2 * needed);
	if (!lines) {
		end_table(file, "out of memory");
		return false;
	}
	file->lines = lines;
	file->capacity = 2 * needed;
	return true;
}

void gp_table_file_open(struct gp_table_file *file, const char *log) {
	file->is_open = gp_capture_file_create(
		file->file.path, &file->file.fd, log, file->table->kind);
	if (!file->is_open) {
		gp_log("cannot write to %s: %s; the log goes on without it",
			file->file.path, strerror(errno));
		return;
	}
	gp_capture_mark_in_use(&file->file.fd);
	const char *header = file->table->header;
	gp_table_file_add_text(file, header, strlen(header));
	gp_table_file_write(file);
}

size_t gp_table_file_add_text(
	struct gp_table_file *file, const char *text, size_t length) {
	if (length == 0 || !file->is_open || !reserve(file, length)) {
		return 0;
	}
	memcpy(file->lines + file->length, text, length);
	file->length += length;
	return length;
}

__attribute__((noinline)) static size_t add_rows(
	struct gp_table_file *file, const struct gp_frame *frame) {
	struct gp_table *table = file->table;
	size_t before = file->length;
	for (size_t i = 0; file->is_open && reserve(file, table->max_length);
		i++) {
		const char *end = table->put_row(
			table, frame, i, file->lines + file->length);
		if (!end) {
			return file->length - before;
		}
		file->length = (size_t)(end - file->lines);
	}
	return 0;
}

size_t gp_table_file_add(
	struct gp_table_file *file, const struct gp_frame *frame) {
	const size_t *count = file->table->source_count;
	return (count ? *count : frame->pass_count) > 0 ? add_rows(file, frame)
							: 0;
}

void gp_table_file_write(struct gp_table_file *file) {
	for (size_t done = 0; done < file->length;) {
		const char *fate =
			gp_log_file_check(&file->file, O_WRONLY | O_APPEND);
		if (fate) {
			char why[96] = "it ";
			end_table(file, strncat(why, fate, sizeof(why) - 4));
			return;
		}
		size_t length = gp_log_file_append(
			&file->file, file->lines + done, file->length - done);
		int error = errno;
		/* The game may have closed it since the check. */
		if (length == 0 && gp_fd_is_intact(&file->file.fd)) {
			end_table(file, strerror(error));
			return;
		}
		done += length;
	}
	file->length = 0;
}
