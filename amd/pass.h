#ifndef GP_AMD_PASS_H
#define GP_AMD_PASS_H

#include "amd/monitor_api.h"
#include "counters/source.h"

struct gp_pass_entry {
	struct gp_monitor_counter counter;
	const struct gp_input *input;
};

/* Counters that one monitor measures together. */
struct gp_pass {
	struct gp_pass_entry *entries;
	size_t count;
};

/* Puts the entries in the order of Mesa's results, the quickest to read. */
void gp_pass_sort(struct gp_pass *pass);

/* A new monitor with the pass's counters selected; 0 if there is none. */
GLuint gp_pass_create_monitor(
	const struct gp_pass *pass, const struct gp_monitor_api *api);

/* Sets the frame's cells from a result, as far as it can be understood. */
void gp_pass_fill(const struct gp_pass *pass, const GLuint *words,
	size_t word_count, struct gp_frame *frame);

#endif
