#ifndef GP_CLI_INFO_MEMBERS_H
#define GP_CLI_INFO_MEMBERS_H

#include "cli/common/json.h"

/* The kinds of member that every section of the description uses. */

void gp_set_formatted(struct json_object *object, const char *key,
	const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Sets "available", and "status": what was found, or why nothing was. */
void gp_set_status(struct json_object *object, bool available,
	const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Adds an array of the words in `text`, which may be NULL. */
void gp_set_words(
	struct json_object *object, const char *key, const char *text);

#endif
