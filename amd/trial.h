#ifndef GP_AMD_TRIAL_H
#define GP_AMD_TRIAL_H

#include "amd/pass.h"

/*
 * Whether the driver agrees to begin the pass. It may refuse counters that fit
 * their slots (nouveau's take several each, Intel's need a permission), and
 * only a GL error says so. The game sees nothing of that error.
 *
 * An error that the game has pending is read and raised again. One that cannot
 * be caused at will, such as GL_OUT_OF_MEMORY, becomes GL_INVALID_OPERATION.
 */
bool gp_pass_try(const struct gp_pass *pass, const struct gp_monitor_api *api,
	const struct gp_gl *gl);

#endif
