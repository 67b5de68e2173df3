#ifndef GP_CLI_COMMON_EPISODES_FIND_H
#define GP_CLI_COMMON_EPISODES_FIND_H

#include "cli/common/episodes/episodes.h"

/*
 * The episodes in the frame times: loading, slow stretches and an uneven pace.
 * They are found in the whole surface, and cut to the span.
 */
struct gp_episodes gp_span_find_episodes(const struct gp_span *span);

#endif
