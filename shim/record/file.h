#ifndef GP_SHIM_RECORD_FILE_H
#define GP_SHIM_RECORD_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "counters/util/capture_file.h"
#include "shim/record/settings.h"

/* A file of the capture, while it is being written. */
struct gp_log_file {
	char path[PATH_MAX];
	struct gp_fd fd;
	bool is_stream; /* a pipe or device, which gets no sidecar */
	int64_t size;
};

/* Opens the log, or says why not. It can block for as long as a pipe. */
bool gp_log_file_open(
	struct gp_log_file *file, const struct gp_settings *settings);

bool gp_log_file_is_at_path(const struct gp_log_file *file);

/*
 * Reopens the file with `flags` if the game has closed our descriptor. NULL if
 * it is as we left it, and else what became of it: "was deleted".
 */
const char *gp_log_file_check(struct gp_log_file *file, int flags);

/*
 * Appends some of the lines, and returns their length: 0, with errno, if none
 * could be written. The file always ends in a whole line.
 */
size_t gp_log_file_append(
	struct gp_log_file *file, const char *lines, size_t length);

#endif
