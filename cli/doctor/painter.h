#ifndef GP_CLI_DOCTOR_PAINTER_H
#define GP_CLI_DOCTOR_PAINTER_H

#include "cli/doctor/schedule.h"
#include "counters/source.h"

#define GP_LOAD_SIDE_MIN 4
#define GP_LOAD_SIDE_MAX 1024

/* Draws doctor's scenes with one API. A process has one, until it exits. */
struct gp_painter {
	const struct gp_painter_impl *impl;
};

/* On an error, these end the process with a message. */
struct gp_painter_impl {
	/* The load's square has this many pixels along a side. */
	void (*resize_load)(struct gp_painter *painter, int side);
	/* All of a frame but its swap. */
	void (*draw)(struct gp_painter *painter, const struct gp_work *work);
	/* Sends what has been drawn to the GPU. */
	void (*flush)(struct gp_painter *painter);
	void (*swap)(struct gp_painter *painter);
	void (*wait_idle)(struct gp_painter *painter);
	/*
	 * Call it after each frame's drawing. It tells, without waiting,
	 * whether the GPU is still at the frame before.
	 */
	bool (*is_gpu_behind)(struct gp_painter *painter);
	void (*finish)(struct gp_painter *painter);
};

/* `route` is the index of the context's route. NULL if it cannot draw. */
struct gp_painter *gp_gl_painter_create(size_t route, struct gp_status *why);

/* `node_minor` is that of the GPU's DRM node, or negative for the first GPU. */
struct gp_painter *gp_vulkan_painter_create(
	long node_minor, struct gp_status *why);

#endif
