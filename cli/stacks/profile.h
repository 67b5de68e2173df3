#ifndef GP_CLI_STACKS_PROFILE_H
#define GP_CLI_STACKS_PROFILE_H

#include "cli/stacks/read.h"
#include "counters/hitch/hitch.h"

/* Time in a library's or a function's own code, not in what it calls. */
struct gp_share {
	const char *name;
	const char *module; /* of a function; NULL if it has none */
	double ms;
};

/* Where the time of ordinary frames goes. The lists begin with the largest. */
struct gp_profile {
	uint64_t frame_count;
	double frame_ms; /* their sum */
	struct gp_share *libraries, *functions;
	size_t library_count, function_count;
};

/* Of the span's frames but these hitches. */
struct gp_profile gp_profile_of(const struct gp_stacks *stacks,
	const struct gp_span *span, const struct gp_hitch *hitches,
	size_t hitch_count);
void gp_profile_finish(struct gp_profile *profile);

#endif
