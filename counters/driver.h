#ifndef GP_COUNTERS_DRIVER_H
#define GP_COUNTERS_DRIVER_H

#include <stdbool.h>

/* How the GPU's time for a stretch of work is measured. */
enum gp_timing {
	/* Two timestamps, so the stretch ends where the game submits. */
	GP_TIMING_STAMPS,
	/* The same with one GL_TIME_ELAPSED query. */
	GP_TIMING_ELAPSED,
	/* A GL_TIME_ELAPSED query that leaves out the gaps between submits. */
	GP_TIMING_BUSY,
	/* The time in drawing calls, then until a timestamp on our clock. */
	GP_TIMING_SOFTWARE,
	GP_TIMING_NONE,
};

enum gp_statistics_cost {
	GP_STATISTICS_COSTLY, /* so only on request */
	GP_STATISTICS_FREE,
	GP_STATISTICS_ONE_AT_A_TIME,
};

/*
 * What a GL driver can do, and at what price. All zero is the way that cannot
 * stall, which a driver that we do not know gets.
 */
struct gp_driver {
	char name[12];
	char words[2][20]; /* each is in "GL_VENDOR GL_RENDERER" */
	char kernel_drivers[36]; /* each between spaces; empty for any */
	bool software;

	enum gp_timing timing;
	bool timing_on_request;
	bool stamps_too; /* for when the game has GL_TIME_ELAPSED */
	bool cuts_freely; /* to time each pass adds no wait and no render pass
			   */
	bool tiler; /* a query can end the render pass */
	bool polls_freely; /* otherwise, only once a fence has passed */
	bool vulkan_poll_waits; /* vkGetQueryPoolResults idles the device */
	bool reads_clock_freely; /* otherwise, latency only on request */
	bool blits_freely; /* a memcpy; elsewhere it can end the render pass */
	enum gp_statistics_cost statistics;
	bool fence_wait_blocks_swap; /* so another thread must poll */

	char timing_advice[160]; /* why gpu_ms is missing, and what to use */
	char monitor_advice[104]; /* the same for hardware counters */
};

/* `mesa` is 2303 for Mesa 23.3, and 0 for another driver. */
struct gp_driver gp_driver_find(
	const char *vendor, const char *renderer, int mesa);

#endif
