#ifndef GP_UTIL_ARRAY_H
#define GP_UTIL_ARRAY_H

#include <stddef.h>

#define GP_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of `type` that embeds `*pointer` as `member`. */
#define GP_CONTAINER_OF(pointer, type, member) \
	((type *)((char *)(pointer)-offsetof(type, member)))

#endif
