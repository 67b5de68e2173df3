#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/command.h"
#include "cli/common/memory.h"
#include "cli/common/statistics.h"
#include "cli/doctor/painter.h"
#include "cli/doctor/workload.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

/* Even on a fast GPU, the load must last for several kernel samples. */
#define SHORTEST_FRAME_NS (3 * GP_NS_PER_MS)
#define PATIENCE_S 90
#define HEAT_MS 12
#define HEATS 3
#define LOAD_TARGET_NS (3 * GP_NS_PER_MS / 2)
#define OVERLAP_FRAMES 10

static int create_file(const char *folder, const char *name) {
	char *path = gp_format("%s/%s", folder, name);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	free(path);
	return fd;
}

static int64_t time_load(struct gp_painter *painter, int side) {
	painter->impl->resize_load(painter, side);
	int64_t best = INT64_MAX;
	for (int attempt = 0; attempt < 3; attempt++) {
		int64_t start = gp_now_ns();
		painter->impl->draw(painter, &gp_scenes[GP_SCENE_LOAD]);
		painter->impl->wait_idle(painter);
		int64_t taken = gp_now_ns() - start;
		best = taken < best ? taken : best;
	}
	return best;
}

/* Sizes the load to this GPU, which may be a thousandth of another. */
static void calibrate(struct gp_painter *painter) {
	/* On a slow board a wait alone can take longer than the target. */
	int64_t overhead = time_load(painter, GP_LOAD_SIDE_MIN), taken = 0;
	for (int side = GP_LOAD_SIDE_MIN;
		side < GP_LOAD_SIDE_MAX && taken < overhead + LOAD_TARGET_NS;) {
		side = side * 3 / 2;
		side = side < GP_LOAD_SIDE_MAX ? side : GP_LOAD_SIDE_MAX;
		taken = time_load(painter, side);
	}
}

/* The GPU has work on both sides of the pause. */
static void pause_frame(struct gp_painter *painter) {
	painter->impl->flush(painter);
	int64_t spun = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) +
		GP_PAUSE_SPIN_MS * GP_NS_PER_MS;
	while (gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) < spun) {
	}
	gp_sleep_ns(GP_PAUSE_SLEEP_MS * GP_NS_PER_MS);
	painter->impl->draw(painter, &gp_scenes[GP_SCENE_BASE]);
}

static void draw_schedule(struct gp_painter *painter) {
	calibrate(painter);
	struct gp_step step;
	for (size_t frame = 1; gp_schedule_step(frame, &step); frame++) {
		int64_t due = gp_now_ns() + SHORTEST_FRAME_NS;
		painter->impl->draw(painter, &gp_scenes[step.scene]);
		if (gp_scenes[step.scene].pause) {
			pause_frame(painter);
		}
		painter->impl->swap(painter);
		int64_t early = due - gp_now_ns();
		if (early > 0) {
			gp_sleep_ns(early);
		}
	}
}

static double time_frames(struct gp_painter *painter, int frames) {
	static const struct gp_work work = {.mesh_draws = 2, .passes = 1};
	int64_t start = gp_now_ns();
	for (int i = 0; i < frames; i++) {
		painter->impl->draw(painter, &work);
		painter->impl->swap(painter);
	}
	painter->impl->wait_idle(painter);
	return gp_ns_to_ms(gp_now_ns() - start);
}

/* The first frames hold the start-up, and sizing the heats warms up. */
static double measure_frame_ms(struct gp_painter *painter) {
	int frames = 8;
	time_frames(painter, frames);
	while (time_frames(painter, frames) < HEAT_MS) {
		frames *= 2;
	}
	double heats[HEATS];
	for (int i = 0; i < HEATS; i++) {
		heats[i] = time_frames(painter, frames) / frames;
	}
	return gp_percentile(heats, HEATS, 50);
}

/* It asks fences and not a clock, so noise cannot hide a stall. */
static double measure_overlap(struct gp_painter *painter) {
	calibrate(painter);
	int overlaps = 0;
	for (int frame = 0; frame <= OVERLAP_FRAMES; frame++) {
		painter->impl->draw(painter, &gp_scenes[GP_SCENE_LOAD_HEAVY]);
		bool is_behind = painter->impl->is_gpu_behind(painter);
		overlaps += is_behind && frame > 0;
		painter->impl->swap(painter);
	}
	return 100.0 * overlaps / OVERLAP_FRAMES;
}

static void race(struct gp_painter *painter, const char *folder) {
	double frame_ms = measure_frame_ms(painter);
	double overlap_percent = measure_overlap(painter);
	int result = create_file(folder, GP_WORKLOAD_RESULT);
	dprintf(result, "%.6f %.0f\n", frame_ms, overlap_percent);
	close(result);
}

int gp_workload_run(const char *request) {
	alarm(PATIENCE_S);
	char workload[16], api[16];
	int length = 0;
	sscanf(request, "%15s %15s %n", workload, api, &length);
	char *folder = NULL;
	long place = strtol(request + length, &folder, 10);
	folder += *folder == ' ';
	int messages = length > 0 && *folder
		? create_file(folder, GP_WORKLOAD_MESSAGES)
		: -1;
	if (messages < 0) {
		gp_log("--" GP_WORKLOAD_OPTION " is for doctor's own use");
		return GP_EXIT_USAGE;
	}
	dup2(messages, STDOUT_FILENO);
	dup2(messages, STDERR_FILENO);

	struct gp_status why;
	bool is_gl = strcmp(api, gp_api_name(GP_API_GL)) == 0;
	struct gp_painter *painter = is_gl
		? gp_gl_painter_create((size_t)place, &why)
		: gp_vulkan_painter_create(place, &why);
	if (!painter && is_gl) {
		gp_log("cannot draw the workload: %s", why.text);
		return EXIT_FAILURE;
	}
	if (!painter) {
		int absence = create_file(folder, GP_WORKLOAD_ABSENCE);
		dprintf(absence, "%s", why.text);
		close(absence);
		return EXIT_FAILURE;
	}
	if (strcmp(workload, GP_WORKLOAD_RACE) == 0) {
		race(painter, folder);
	} else {
		draw_schedule(painter);
	}
	painter->impl->finish(painter);
	return EXIT_SUCCESS;
}
