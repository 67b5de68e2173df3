#include <stddef.h>

#include "shim/session/lifecycle.h"

const struct gp_front_end *const gp_front_ends[] = {
	&gp_gl_front_end,
	&gp_vulkan_front_end,
	NULL,
};
