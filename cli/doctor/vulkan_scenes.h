#ifndef GP_CLI_DOCTOR_VULKAN_SCENES_H
#define GP_CLI_DOCTOR_VULKAN_SCENES_H

#include "cli/doctor/vulkan_gpu.h"

/*
 * Presents the frames of the schedule. It needs no shader: a load is blits,
 * a stream is a copy, and the other scenes are empty. Exits on an error.
 */
void gp_vulkan_draw_schedule(const struct gp_vulkan_gpu *gpu);

#endif
