#include <stdio.h>
#include <string.h>

#include "counters/driver.h"
#include "counters/util/array.h"

#define AMD " amdgpu radeon "
#define INTEL " i915 xe "
#define MALI " panfrost panthor lima tyr kbase "
#define NVIDIA " nvidia nouveau "
#define BROADCOM " v3d vc4-drm "

/* The first row that fits wins. File names in the comments are Mesa's. */
static const struct gp_driver drivers[] = {
	/* Layers name the GPU below them, so they come first. */
	{.name = "virgl",
		.words = {"virgl"},
		.kernel_drivers = " virtio-pci virtio-mmio virtio_gpu "},
	{.name = "ANGLE", .words = {"ANGLE"}},
	/* Vulkan lets one statistics query be active (zink_query.c), and
	 * reading the clock can be a round trip to the GPU (zink_screen.c). */
	{.name = "zink",
		.words = {"zink"},
		.polls_freely = true,
		.statistics = GP_STATISTICS_ONE_AT_A_TIME},

	/* Each tile overwrites a query's time (lp_rast.c), so only the end of
	 * a batch is known. Vertices are shaded inside the game's calls. */
	{.name = "llvmpipe",
		.words = {"llvmpipe"},
		.software = true,
		.blits_freely = true,
		.timing = GP_TIMING_SOFTWARE,
		.cuts_freely = true,
		.polls_freely = true,
		.vulkan_poll_waits = true,
		.reads_clock_freely = true,
		.statistics = GP_STATISTICS_FREE},
	/* It does all of its work inside the game's calls. */
	{.name = "softpipe",
		.words = {"softpipe"},
		.software = true,
		.timing = GP_TIMING_SOFTWARE,
		.cuts_freely = true,
		.polls_freely = true,
		.reads_clock_freely = true,
		.statistics = GP_STATISTICS_FREE},
	{.words = {"SWR"}, .software = true},
	{.words = {"SwiftShader"}, .software = true},
	{.words = {"Software Rasterizer"}, .software = true},

	/* It stops a query at each submit and adds up the parts (si_query.c),
	 * as r600 does. */
	{.name = "radeonsi",
		.words = {"AMD", "DRM "},
		.kernel_drivers = AMD,
		.timing = GP_TIMING_BUSY,
		.stamps_too = true,
		.cuts_freely = true,
		.polls_freely = true,
		.reads_clock_freely = true,
		.statistics = GP_STATISTICS_FREE,
		.monitor_advice =
			"named counters need GFX8 to GFX10.3, and Mesa has none from RDNA 3 on (use gpu_busy_ms)"},
	/* Vulkan. A timestamp at the end of the pipe holds nothing up
	 * (radv_query.c). */
	{.name = "radv",
		.words = {"RADV"},
		.kernel_drivers = AMD,
		.cuts_freely = true},
	/* GL_TIME_ELAPSED is only two timestamps, and a statistics query
	 * empties the pipeline (iris_query.c, crocus_query.c). */
	{.name = "iris",
		.words = {"Intel", "Mesa "},
		.kernel_drivers = INTEL,
		.polls_freely = true,
		.reads_clock_freely = true},
	/* By the specification, GL_TIME_ELAPSED includes idle time. */
	{.name = "NVIDIA",
		.words = {"NVIDIA Corporation"},
		.kernel_drivers = NVIDIA,
		.polls_freely = true,
		.reads_clock_freely = true,
		.statistics = GP_STATISTICS_FREE},
	/* The same, in nvc0_query_hw.c. Older Mesa has another vendor. */
	{.name = "nouveau",
		.words = {"nouveau NV"},
		.kernel_drivers = NVIDIA,
		.polls_freely = true,
		.reads_clock_freely = true,
		.statistics = GP_STATISTICS_FREE},
	{.name = "nouveau",
		.words = {"Mesa NV"},
		.kernel_drivers = NVIDIA,
		.polls_freely = true,
		.reads_clock_freely = true,
		.statistics = GP_STATISTICS_FREE},

	/* A timestamp is the last tile's, but GL_TIME_ELAPSED adds up over
	 * tiles. Statistics put two barriers in every tile (fd6_query.cc). */
	{.name = "freedreno",
		.words = {"freedreno"},
		.timing = GP_TIMING_BUSY,
		.cuts_freely = true,
		.tiler = true,
		.polls_freely = true,
		.reads_clock_freely = true,
		.monitor_advice =
			"freedreno's hardware counters need FD_MESA_DEBUG=perfcntrs"},
	/* A poll waits without limit, a timestamp is taken on the CPU
	 * (agx_query.c), and statistics add a dispatch to every draw. */
	{.name = "asahi",
		.words = {"Mesa Apple"},
		.timing = GP_TIMING_ELAPSED,
		.timing_on_request = true,
		.tiler = true},
	/* A timestamp submits the open batch and joins a new one, which may
	 * run after the frame (pan_context.c). A poll waits without limit. */
	{.name = "panfrost",
		.words = {"Mali", "Panfrost"},
		.kernel_drivers = MALI,
		.timing = GP_TIMING_NONE,
		.tiler = true,
		.timing_advice =
			"panfrost's timer queries split the frame and make the game wait (use gpu_busy_ms or GpuCycles)"},
	/* A timestamp submits every job, and so defeats the discarding of
	 * depth at the swap (v3d_query_pipe.c). */
	{.name = "v3d",
		.words = {"V3D"},
		.kernel_drivers = BROADCOM,
		.timing = GP_TIMING_NONE,
		.tiler = true,
		.timing_advice =
			"a timer query on a Raspberry Pi splits the frame and counts idle time (use gpu_busy_ms)"},

	/* Of these we know only where to find the GPU. */
	{.words = {"Mali"}, .kernel_drivers = MALI, .tiler = true},
	{.words = {"NVIDIA"}, .kernel_drivers = NVIDIA},
	{.words = {"AMD"}, .kernel_drivers = AMD},
	{.words = {"Radeon"}, .kernel_drivers = AMD},
	{.words = {"Intel"}, .kernel_drivers = INTEL},
};

struct gp_driver gp_driver_find(
	const char *vendor, const char *renderer, int mesa) {
	char text[256];
	snprintf(text, sizeof(text), "%s %s", vendor, renderer);
	struct gp_driver found = {.tiler = true};
	for (size_t i = GP_LENGTH(drivers); i-- > 0;) {
		const struct gp_driver *row = &drivers[i];
		if (!strstr(text, row->words[0]) ||
			!strstr(text, row->words[1])) {
			continue;
		}
		struct gp_driver below = found;
		found = *row;
		/* A layer runs on the GPU of the row that it hides. */
		if (!row->software && row->kernel_drivers[0] == '\0') {
			found.software = below.software;
			memcpy(found.kernel_drivers, below.kernel_drivers,
				sizeof(found.kernel_drivers));
		}
	}
	/* Older Mesa holds the EGL display's lock while it waits. */
	found.fence_wait_blocks_swap = mesa != 0 && mesa < 2300;
	return found;
}
