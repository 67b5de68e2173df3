#ifndef GP_COUNTERS_EMPTY_H
#define GP_COUNTERS_EMPTY_H

#include "counters/source.h"

/* Why a column has no value in a whole run. */

/*
 * Prints why a source leaves cells empty, as gp_log does, on any thread. Its
 * first such text is the reason for each of its columns that stays empty.
 */
void gp_explain_empty(const struct gp_source_impl *source, const char *format,
	...) __attribute__((format(printf, 2, 3)));

/* Whether the user has been told already. */
bool gp_is_explained(const struct gp_counter *counter);

/* The source's own reason, or what is known of such counters in general. */
const char *gp_why_empty(const struct gp_counter *counter);

#endif
