#ifndef GP_SHIM_LOG_PATH_H
#define GP_SHIM_LOG_PATH_H

#include <limits.h>
#include <stdbool.h>

#include "util/fd.h"

/* Gets a file for the log without harming any that is there. */

/* gpuprof-<program>-<date>-<time>-<pid>.csv in `folder`. */
bool gp_path_default(char path[PATH_MAX], const char *folder);

bool gp_path_of_sidecar(char sidecar[PATH_MAX], const char *log);

/*
 * Opens an empty file at `path` and marks it as in use. An old file moves to a
 * numbered name. If the old one is in use, `path` gains our pid instead.
 * False with errno.
 */
bool gp_path_claim(char path[PATH_MAX], struct gp_fd *fd);

/* Marks the file as in use until the descriptor is closed. */
void gp_path_mark_in_use(const struct gp_fd *fd);

#endif
