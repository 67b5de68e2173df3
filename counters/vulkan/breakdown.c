#include <stdlib.h>
#include <utlist.h>

#include "counters/gpu_time.h"
#include "counters/vulkan/breakdown.h"

/* One submit of one command buffer. */
struct gp_vk_run {
	struct gp_vk_passes *passes; /* NULL once it has been read */
	uint32_t submit; /* which of the buffer's it is */
	uint64_t batch;
	uint32_t later_draws; /* of its last pass, in the buffers after it */
	bool is_listed;
	struct gp_vk_run *prev, *next;
	uint32_t count;
	double ms[];
};

bool gp_vk_breakdown_add(struct gp_vk_breakdown *breakdown,
	const struct gp_vk_submitted *buffer) {
	struct gp_vk_run *last = breakdown->runs ? breakdown->runs->prev : NULL;
	if (last && last->batch == buffer->batch) {
		last->later_draws += buffer->resumed_draws;
	}
	struct gp_vk_passes *passes = buffer->passes;
	if (!passes) {
		return true;
	}
	struct gp_vk_run *run =
		malloc(sizeof(*run) + passes->count * sizeof(run->ms[0]));
	if (!run) {
		return false;
	}
	*run = (struct gp_vk_run){
		.passes = passes,
		.submit = passes->submits + 1,
		.batch = buffer->batch,
		.count = passes->count,
	};
	passes->users++;
	DL_APPEND(breakdown->runs, run);
	return true;
}

void gp_vk_breakdown_list(
	struct gp_vk_breakdown *breakdown, struct gp_vk_pass_taker *taker) {
	for (struct gp_vk_run *run = breakdown->runs; run; run = run->next) {
		for (uint32_t i = 0; !run->is_listed && i < run->count; i++) {
			struct gp_pass pass = run->passes->passes[i];
			pass.draw_calls +=
				i + 1 == run->count ? run->later_draws : 0;
			taker->take(taker, &pass);
		}
		run->is_listed = true;
	}
}

static void drop(struct gp_vk_breakdown *breakdown, struct gp_vk_run *run) {
	DL_DELETE(breakdown->runs, run);
	gp_vk_passes_release(run->passes);
	free(run);
}

void gp_vk_breakdown_drop(struct gp_vk_breakdown *breakdown, uint64_t end) {
	while (breakdown->runs && breakdown->runs->batch < end) {
		drop(breakdown, breakdown->runs);
	}
}

void gp_vk_breakdown_drop_unlisted(struct gp_vk_breakdown *breakdown) {
	while (breakdown->runs && !breakdown->runs->prev->is_listed) {
		drop(breakdown, breakdown->runs->prev);
	}
}

/* Returns when the run began, or NaN. Times count from `origin`. */
static double read_run(struct gp_vk_run *run, const struct gp_vk *vk,
	uint64_t origin, double end_ms) {
	uint64_t ticks[GP_VK_BUFFER_PASSES];
	VkResult result = VK_NOT_READY;
	if (run->passes->submits == run->submit) {
		result = gp_vk_timestamps_read(
			&run->passes->timestamps, vk, 0, run->count, ticks);
	}
	/* Another thread may have submitted the buffer again meanwhile. */
	bool valid =
		result == VK_SUCCESS && run->passes->submits == run->submit;
	for (uint32_t i = run->count; i-- > 0;) {
		double start_ms =
			valid ? gp_vk_ms_between(vk, origin, ticks[i]) : NAN;
		run->ms[i] = start_ms >= 0 && end_ms >= start_ms
			? end_ms - start_ms
			: NAN;
		end_ms = start_ms;
	}
	gp_vk_passes_release(run->passes);
	run->passes = NULL;
	return end_ms;
}

void gp_vk_breakdown_read(struct gp_vk_breakdown *breakdown,
	const struct gp_vk *vk, uint64_t batch, const uint64_t ticks[2]) {
	if (!breakdown->runs) {
		return;
	}
	double end_ms = gp_vk_ms_between(vk, ticks[0], ticks[1]);
	for (struct gp_vk_run *run = breakdown->runs->prev; run;
		run = run == breakdown->runs ? NULL : run->prev) {
		if (run->batch == batch) {
			end_ms = read_run(run, vk, ticks[0], end_ms);
		}
	}
}

/* If there were too few rows, the last stands for the rest. */
void gp_vk_breakdown_fill(const struct gp_vk_breakdown *breakdown, uint64_t end,
	const struct gp_request *request, const struct gp_frame *frame) {
	struct gp_frame *row = frame->next_pass;
	double rest_ms = 0;
	for (const struct gp_vk_run *run = breakdown->runs;
		run && run->batch < end; run = run->next) {
		for (uint32_t i = 0; i < run->count; i++) {
			if (row->next_pass) {
				gp_gpu_time_fill(request, row, run->ms[i], NAN);
				row = row->next_pass;
			} else {
				rest_ms += run->ms[i];
			}
		}
	}
	gp_gpu_time_fill(request, row, rest_ms, NAN);
}
