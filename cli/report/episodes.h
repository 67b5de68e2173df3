#ifndef GP_CLI_REPORT_EPISODES_H
#define GP_CLI_REPORT_EPISODES_H

#include "cli/common/episodes/episodes.h"

/* What happened and why, without when, and with no full stop. Free it. */
char *gp_episode_describe(const struct gp_episode *episode);

/* For a slow or uneven pace, what its slow frames took beyond the usual. */
void gp_episode_excess(
	const struct gp_episode *episode, double excess_ms[GP_PART_COUNT]);

/* The `most` that cost most, in order of time. */
void gp_print_episodes(
	const struct gp_episodes *episodes, size_t most, FILE *out);

#endif
