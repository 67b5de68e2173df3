#include "sources/sources.h"

const struct gp_source_impl *const gp_sources[] = {
	NULL,
};
