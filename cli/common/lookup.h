#ifndef GP_CLI_COMMON_LOOKUP_H
#define GP_CLI_COMMON_LOOKUP_H

#include <stdlib.h>

#include "counters/util/table.h"

/* The first `i` from `first` on that is not `too_early`, or else `end`. */
#define GP_BISECT(i, first, end, too_early) \
	__extension__({ \
		size_t low_ = (first), high_ = (end); \
		while (low_ < high_) { \
			size_t i = low_ + (high_ - low_) / 2; \
			if (too_early) { \
				low_ = (i) + 1; \
			} else { \
				high_ = (i); \
			} \
		} \
		low_; \
	})

/* Empties a hash table and frees its entries. */
#define GP_TABLE_FREE(table) \
	do { \
		__typeof__(table) entry_ = (table), next_; \
		HASH_CLEAR(hh, table); \
		for (; entry_; entry_ = next_) { \
			next_ = entry_->hh.next; \
			free(entry_); \
		} \
	} while (0)

#endif
