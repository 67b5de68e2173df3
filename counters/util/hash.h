#ifndef GP_COUNTERS_UTIL_HASH_H
#define GP_COUNTERS_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>

/* FNV-1a. */
static inline uint32_t gp_hash_text(const char *text) {
	uint32_t hash = 2166136261U;
	for (; *text != '\0'; text++) {
		hash = (hash ^ (unsigned char)*text) * 16777619U;
	}
	return hash;
}

#define GP_HASH_START UINT64_C(14695981039346656037)

/* FNV-1a of 64 bits, which goes on from `hash`. */
static inline uint64_t gp_hash_bytes(
	uint64_t hash, const char *bytes, size_t length) {
	for (size_t i = 0; i < length; i++) {
		hash = (hash ^ (unsigned char)bytes[i]) *
			UINT64_C(1099511628211);
	}
	return hash;
}

#endif
