#ifndef GP_COUNTERS_UTIL_CAPTURE_FILE_H
#define GP_COUNTERS_UTIL_CAPTURE_FILE_H

#include <limits.h>
#include <stdbool.h>

#include "counters/util/fd.h"

/*
 * The files of a capture: how they are named, told from other people's files,
 * made, moved aside and found. A new kind is one row of the table in the .c.
 */

/* docs/log-format.md says how the versions differ. */
#define GP_FORMAT_VERSION 2

enum gp_file_kind {
	GP_FILE_LOG,
	/* The rest lie beside a log, and are named after it. */
	GP_FILE_SIDECAR,
	GP_FILE_STACKS,
	GP_FILE_PASSES,
	GP_FILE_EVENTS,
	GP_FILE_SHADERS,
	GP_FILE_KINDS,
};

/* Whether gpuprof wrote this file, as one of that kind. */
bool gp_capture_file_is(const char *path, enum gp_file_kind kind);

/* The same for play, when an open would take the game's next descriptor. */
bool gp_capture_fd_is(const struct gp_fd *fd, enum gp_file_kind kind);

/* The name that the file has unless someone else's file took it. */
bool gp_capture_file_usual_name(
	char path[PATH_MAX], const char *log, enum gp_file_kind kind);

/* False if the log has no such file. */
bool gp_capture_file_find(
	char path[PATH_MAX], const char *log, enum gp_file_kind kind);

/* Opens a new file, under the first name that is free. False with errno. */
bool gp_capture_file_create(char path[PATH_MAX], struct gp_fd *fd,
	const char *log, enum gp_file_kind kind);

/*
 * Opens an empty log at `path` and marks it as in use. An earlier capture moves
 * to a numbered name. If that one is in use, or the file is someone else's,
 * `path` gains our pid instead. False with errno.
 */
bool gp_capture_claim(char path[PATH_MAX], struct gp_fd *fd);

/* Marks the file as in use, for F_GETLK, until the descriptor is closed. */
void gp_capture_mark_in_use(const struct gp_fd *fd);

#endif
