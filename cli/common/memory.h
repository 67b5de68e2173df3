#ifndef GP_CLI_COMMON_MEMORY_H
#define GP_CLI_COMMON_MEMORY_H

#include <stddef.h>

/* For the command only: these end it with a message when memory runs out. */

/* Zeroed, and never NULL, even for a count of 0. */
void *gp_alloc(size_t count, size_t size);
void *gp_resize(void *array, size_t count, size_t size);

/* Adds an item to an array that nothing else has sized. */
#define GP_PUSH(array, count, ...) \
	((array) = gp_make_room(array, count, sizeof(*(array))), \
		(array)[(count)++] = (__VA_ARGS__))
void *gp_make_room(void *array, size_t count, size_t size);

char *gp_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Adds to a string of gp_format's, or starts one if `*text` is NULL. */
void gp_append(char **text, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
