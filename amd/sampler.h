#ifndef GP_AMD_SAMPLER_H
#define GP_AMD_SAMPLER_H

#include "amd/groups.h"
#include "counters/source.h"

/* The one sampler that may have monitors, where contexts cannot share. */
typedef _Atomic(struct gp_sampler *) gp_monitor_owner;

/* One context's ring of monitors. These are as in struct gp_source_impl. */

struct gp_sampler *gp_monitor_sampler_open(const struct gp_groups *groups,
	gp_monitor_owner *owner, const struct gp_request *request,
	const struct gp_gl *gl, const struct gp_game_state *game);
void gp_monitor_sampler_begin(struct gp_sampler *base);
void gp_monitor_sampler_end(struct gp_sampler *base, struct gp_frame *frame);
bool gp_monitor_sampler_collect(struct gp_sampler *base);
void gp_monitor_sampler_game_call(
	struct gp_sampler *base, struct gp_game_call *call);
void gp_monitor_sampler_close(struct gp_sampler *base);

#endif
