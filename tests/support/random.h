#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdlib.h>

/* POSIX fixes drand48's sequence, so a seed means the same everywhere. */
static inline int random_below(int limit) {
	return (int)(drand48() * limit);
}

#endif
