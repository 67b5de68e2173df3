#ifndef GP_AMD_ROTATION_H
#define GP_AMD_ROTATION_H

#include "amd/groups.h"
#include "amd/pass.h"

/*
 * Passes that take turns, one a frame. Each column's inputs are together in at
 * least one pass, and in every other that has room for them.
 */
struct gp_rotation {
	struct gp_pass *passes;
	size_t count;
};

/*
 * A column that no pass can hold gets a message and is left out. Call it with
 * the context current and no monitor active.
 */
void gp_rotation_init(struct gp_rotation *rotation,
	const struct gp_request *request, const struct gp_groups *groups,
	const struct gp_monitor_api *api, const struct gp_gl *gl);
void gp_rotation_finish(struct gp_rotation *rotation);

#endif
