#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/command.h"
#include "cli/common/memory.h"
#include "cli/common/offscreen/offscreen.h"
#include "cli/common/statistics.h"
#include "cli/doctor/scenes.h"
#include "cli/doctor/vulkan_scenes.h"
#include "cli/doctor/workload.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

/* On a fast GPU the load must still last for several of the kernel's samples.
 */
#define SHORTEST_FRAME_NS (3 * GP_NS_PER_MS)
#define PATIENCE_S 90
#define HEAT_MS 12
#define HEATS 3

static int create_file(const char *folder, const char *name) {
	char *path = gp_format("%s/%s", folder, name);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	free(path);
	return fd;
}

static bool draw_schedule(
	struct gp_offscreen *context, struct gp_scenes *scenes) {
	gp_scenes_calibrate(scenes);
	struct gp_step step;
	for (size_t frame = 1; gp_schedule_step(frame, &step); frame++) {
		int64_t due = gp_now_ns() + SHORTEST_FRAME_NS;
		gp_scenes_draw(scenes, &gp_scenes[step.scene]);
		if (!gp_offscreen_swap(context)) {
			return false;
		}
		int64_t early = due - gp_now_ns();
		if (early > 0) {
			gp_sleep_ns(early);
		}
	}
	return true;
}

/* Milliseconds, or NaN if a swap failed. */
static double time_frames(
	struct gp_offscreen *context, struct gp_scenes *scenes, int frames) {
	static const struct gp_work work = {.mesh_draws = 2, .passes = 1};
	int64_t start = gp_now_ns();
	for (int i = 0; i < frames; i++) {
		gp_scenes_draw(scenes, &work);
		if (!gp_offscreen_swap(context)) {
			return NAN;
		}
	}
	glFinish();
	return gp_ns_to_ms(gp_now_ns() - start);
}

/* The first frames hold the start-up, and sizing the heats warms up. */
static bool race(struct gp_offscreen *context, struct gp_scenes *scenes,
	const char *folder) {
	int frames = 8;
	time_frames(context, scenes, frames);
	while (time_frames(context, scenes, frames) < HEAT_MS) {
		frames *= 2;
	}
	double heats[HEATS];
	for (int i = 0; i < HEATS; i++) {
		heats[i] = time_frames(context, scenes, frames) / frames;
		if (isnan(heats[i])) {
			return false;
		}
	}
	int result = create_file(folder, GP_WORKLOAD_RESULT);
	dprintf(result, "%.6f\n", gp_percentile(heats, HEATS, 50));
	close(result);
	return true;
}

static bool draw(struct gp_offscreen *context, bool racing, const char *folder,
	struct gp_status *why) {
	struct gp_scenes scenes;
	if (!gp_scenes_init(&scenes, &context->gl, why)) {
		return false;
	}
	if (racing ? !race(context, &scenes, folder)
		   : !draw_schedule(context, &scenes)) {
		gp_status_set(why, "a swap failed");
		return false;
	}
	GLenum error = glGetError();
	gp_status_set(why, "GL error 0x%04x", error);
	return error == GL_NO_ERROR;
}

static void draw_with_vulkan(long node_minor, const char *folder) {
	/* A leak checker must still find the driver's objects at the exit. */
	static struct gp_vulkan_gpu gpu;
	struct gp_status why;
	bool opened = gp_vulkan_gpu_open(&gpu, node_minor, &why);
	if (opened) {
		gp_vulkan_draw_schedule(&gpu);
		return;
	}
	int result = create_file(folder, GP_WORKLOAD_RESULT);
	dprintf(result, "%s", why.text);
	close(result);
}

int gp_workload_run(const char *request) {
	alarm(PATIENCE_S);
	bool racing = strstr(request, GP_WORKLOAD_RACE) == request;
	char *folder = NULL;
	size_t index = strtoul(request + strcspn(request, " "), &folder, 10);
	folder += *folder == ' ';
	int messages = *folder ? create_file(folder, GP_WORKLOAD_MESSAGES) : -1;
	if (messages < 0) {
		gp_log("--" GP_WORKLOAD_OPTION " is for doctor's own use");
		return GP_EXIT_USAGE;
	}
	dup2(messages, STDOUT_FILENO);
	dup2(messages, STDERR_FILENO);
	if (strstr(request, GP_WORKLOAD_VULKAN) == request) {
		draw_with_vulkan((long)index - 1, folder);
		return EXIT_SUCCESS;
	}

	struct gp_offscreen_route routes[GP_ROUTES_MAX];
	size_t route_count = gp_offscreen_routes_find(routes);
	struct gp_status why = {"the GPU has gone"};
	struct gp_offscreen context;
	bool drawn = false;
	if (index < route_count &&
		gp_offscreen_open(&context, &routes[index], &why)) {
		drawn = draw(&context, racing, folder, &why);
		gp_offscreen_close(&context);
	}
	if (!drawn) {
		gp_log("cannot draw the workload: %s", why.text);
	}
	return drawn ? EXIT_SUCCESS : EXIT_FAILURE;
}
