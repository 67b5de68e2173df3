#ifndef GP_CLI_COMMON_PATH_H
#define GP_CLI_COMMON_PATH_H

#include <stdbool.h>

/* Both follow links, and are false for a path that leads nowhere. */
bool gp_is_same_file(const char *a, const char *b);
bool gp_is_regular_file(const char *path);

/*
 * Our name for the log that /proc/self/fd has as `handle`. A later game may
 * have moved it aside, and a sandbox may have had other names for its folder.
 * NULL if it has no name that we can reach. Free it.
 */
char *gp_path_of_handle(const char *handle, const char *announced);

#endif
