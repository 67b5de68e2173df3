#ifndef GP_COUNTERS_UTIL_ARRAY_H
#define GP_COUNTERS_UTIL_ARRAY_H

#include <stddef.h>
#include <stdlib.h>

#define GP_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of `type` that embeds `*pointer` as `member`. */
#define GP_CONTAINER_OF(pointer, type, member) \
	((type *)((char *)(pointer) - offsetof(type, member)))

/*
 * Makes room for one more item after `count`, in an array that only this has
 * sized. Gives the array, or NULL with the old one intact.
 */
#define GP_GROW(array, count) \
	((__typeof__(array))(((count) & ((count) - 1)) != 0 \
			? (array) \
			: realloc(array, \
				  ((count) * 2 + 1) * sizeof(*(array)))))

#endif
