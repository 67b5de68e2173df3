#ifndef GP_COUNTERS_UTIL_HASH_H
#define GP_COUNTERS_UTIL_HASH_H

#include <stdint.h>

/* FNV-1a. */
static inline uint32_t gp_hash_text(const char *text) {
	uint32_t hash = 2166136261U;
	for (; *text != '\0'; text++) {
		hash = (hash ^ (unsigned char)*text) * 16777619U;
	}
	return hash;
}

#endif
