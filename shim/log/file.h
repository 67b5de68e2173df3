#ifndef GP_SHIM_LOG_FILE_H
#define GP_SHIM_LOG_FILE_H

#include <stdint.h>

#include "shim/log/path.h"

/* Where the log's lines go. Each failure gets its message here. */
struct gp_log_file {
	char path[PATH_MAX];
	struct gp_fd fd;
	bool is_stream; /* a pipe or device, which gets no sidecar */
	int64_t size;
	_Atomic uint32_t line_count;
};

/* `output` is GPUPROF_OUTPUT, or NULL. It can block for as long as a pipe. */
bool gp_log_file_open(struct gp_log_file *file, const char *output);

/* Appends whole lines. After a failure the file still ends in a whole one. */
bool gp_log_file_write(
	struct gp_log_file *file, const char *lines, size_t length);

/* Reopens the file if the game has closed our descriptor. */
bool gp_log_file_keep(struct gp_log_file *file);

#endif
