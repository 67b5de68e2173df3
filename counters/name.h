#ifndef GP_COUNTERS_NAME_H
#define GP_COUNTERS_NAME_H

#include <stdbool.h>
#include <stddef.h>

/* Longer names are refused. */
#define GP_NAME_MAX 127

/*
 * Counter names match in any letter case. Case is folded as ASCII, because in
 * a game's Turkish locale strcasecmp tells "TILES" from "tiles".
 */

/* Copies `name` in lower case. False if it is longer than GP_NAME_MAX. */
bool gp_name_fold(char folded[GP_NAME_MAX + 1], const char *name);

bool gp_name_equals(const char *a, const char *b);
bool gp_name_is_glob(const char *text);
bool gp_name_matches(const char *glob, const char *name);

/* The length of the name that `text` starts with; 0 if there is none. */
size_t gp_name_span(const char *text);

/* How many one-letter edits turn one name into the other. */
size_t gp_name_distance(const char *a, const char *b);

#endif
