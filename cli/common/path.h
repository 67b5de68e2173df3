#ifndef GP_CLI_COMMON_PATH_H
#define GP_CLI_COMMON_PATH_H

#include <stdbool.h>

/* Both follow links, and are false for a path that leads nowhere. */
bool gp_is_same_file(const char *a, const char *b);
bool gp_is_regular_file(const char *path);

#endif
