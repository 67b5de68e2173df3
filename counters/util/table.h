#ifndef GP_COUNTERS_UTIL_TABLE_H
#define GP_COUNTERS_UTIL_TABLE_H

/* uthash, told not to end the game when memory runs out: an add just fails. */
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#endif
