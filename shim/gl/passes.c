#include <string.h>

#include "counters/calls/tally.h"
#include "counters/util/array.h"
#include "counters/util/text.h"
#include "shim/gl/passes.h"

/* All that this thread has made. It may wrap. */
static uint32_t count_draws(void) {
	const struct gp_tally *tally = gp_thread_tally;
	return tally
		? tally->draws + (uint32_t)(tally->totals[GP_TOTAL_DRAWS] / 2)
		: 0;
}

static void settle_draws(struct gp_passes *passes, uint32_t draws) {
	if (passes->counts_draws && passes->stream->pass) {
		passes->stream->pass->draw_calls +=
			draws - passes->draws_before;
	}
	passes->draws_before = draws;
}

void gp_passes_pause(struct gp_passes *passes) {
	settle_draws(passes, count_draws());
	passes->counts_draws = false;
}

/* The innermost group round all of the pass, and then its target's label. */
static void set_label(const struct gp_passes *passes, struct gp_pass *pass) {
	size_t depth = passes->label_depth < GP_LENGTH(passes->groups)
		? passes->label_depth
		: GP_LENGTH(passes->groups);
	char text[2 * GP_LABEL_SIZE + 2];
	char *end = stpcpy(text, depth > 0 ? passes->groups[depth - 1] : "");
	if (end != text && passes->object_label[0] != '\0') {
		end = stpcpy(end, ": ");
	}
	stpcpy(end, passes->object_label);
	gp_copy_plain(pass->label, GP_LABEL_SIZE, text, -1);
}

static void open_pass(
	struct gp_passes *passes, enum gp_work_kind kind, GLuint framebuffer) {
	struct gp_pass next = {0};
	if (kind == GP_WORK_BOUND) {
		gp_targets_describe(passes->targets, framebuffer, &next);
	} else {
		next.shape.kind = kind == GP_WORK_DISPATCH ? GP_PASS_COMPUTE
							   : GP_PASS_MIPMAP;
	}
	passes->open_kind = kind;
	passes->label_depth = passes->least_depth = passes->depth;
	if (passes->depth > 0) {
		memcpy(passes->object_label, next.label, GP_LABEL_SIZE);
		set_label(passes, &next);
	}
	gp_stream_cut(passes->stream, &next);
}

static bool stays_in_pass(
	const struct gp_passes *passes, enum gp_work_kind kind, uint64_t on) {
	return passes->stream->pass && kind == passes->open_kind &&
		(kind == GP_WORK_DISPATCH ||
			(kind == GP_WORK_BOUND && on == passes->target));
}

bool gp_passes_work(struct gp_passes *passes, struct gp_work work) {
	struct gp_pass *open = passes->stream->pass;
	/* A draw is tallied before it gets here. */
	settle_draws(passes, count_draws() - (work.kind == GP_WORK_DRAW));
	passes->counts_draws = true;
	if (open && work.kind == GP_WORK_COPY) {
		return false;
	}
	enum gp_work_kind kind =
		work.kind == GP_WORK_DISPATCH || work.kind == GP_WORK_MIPMAP
		? work.kind
		: GP_WORK_BOUND;
	GLuint framebuffer = work.kind == GP_WORK_NAMED ? work.framebuffer
							: passes->targets->draw;
	uint64_t target = gp_targets_identify(passes->targets, framebuffer);
	if (!stays_in_pass(passes, kind, target)) {
		passes->target = target;
		open_pass(passes, kind, framebuffer);
		return true;
	}
	if (passes->least_depth < passes->label_depth &&
		open->shape.kind != GP_PASS_REST) {
		passes->label_depth = passes->least_depth;
		set_label(passes, open);
	}
	return false;
}

void gp_passes_end_frame(struct gp_passes *passes) {
	gp_passes_pause(passes);
	passes->depth = 0;
}

void gp_passes_push_group(
	struct gp_passes *passes, GLsizei length, const char *text) {
	if (passes->depth < GP_LENGTH(passes->groups)) {
		gp_copy_plain(passes->groups[passes->depth], GP_LABEL_SIZE,
			text, length);
	}
	passes->depth++;
}

bool gp_passes_pop_group(struct gp_passes *passes) {
	if (passes->depth > 0) {
		passes->depth--;
	}
	/* Only if the pass goes on does it lose that group's name. */
	if (passes->depth < passes->least_depth) {
		passes->least_depth = passes->depth;
	}
	return passes->least_depth < passes->label_depth;
}
