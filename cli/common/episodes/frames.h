#ifndef GP_CLI_COMMON_EPISODES_FRAMES_H
#define GP_CLI_COMMON_EPISODES_FRAMES_H

#include "cli/common/episodes/episodes.h"

/*
 * Finds loading, slow stretches and an uneven pace in rows that come one by
 * one, and keeps only the latest.
 */
struct gp_frame_scan;

/* It tells a loading screen from the scene. */
#define GP_SCENE_COLUMN "draw_calls"

struct gp_scanned_frame {
	double number, time_s;
	double ms, draw_calls; /* NaN if not known */
};

struct gp_frame_scan *gp_frame_scan_create(void);
void gp_frame_scan_add(
	struct gp_frame_scan *scan, const struct gp_scanned_frame *frame);

/* Destroys the scan. */
struct gp_episodes gp_frame_scan_end(struct gp_frame_scan *scan);

#endif
