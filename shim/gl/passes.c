#include <string.h>

#include "counters/calls/tally.h"
#include "counters/util/array.h"
#include "shim/gl/context.h"
#include "shim/gl/overlay/window.h"
#include "shim/gl/passes.h"
#include "shim/hooks/thread.h"

/* All that this thread has made. It may wrap. */
static uint32_t count_draws(void) {
	const struct gp_tally *tally = gp_thread_tally;
	return tally
		? tally->draws + (uint32_t)(tally->totals[GP_TOTAL_DRAWS] / 2)
		: 0;
}

static void settle_draws(struct gp_context *context, uint32_t draws) {
	struct gp_passes *passes = &context->passes;
	if (passes->counts_draws && context->stream.pass) {
		context->stream.pass->draw_calls +=
			draws - passes->draws_before;
	}
	passes->draws_before = draws;
}

void gp_passes_pause(struct gp_context *context) {
	settle_draws(context, count_draws());
	context->passes.counts_draws = false;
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
	gp_label_copy(pass->label, -1, text);
}

static void open_pass(struct gp_context *context, enum gp_work_kind kind,
	GLuint framebuffer) {
	struct gp_passes *passes = &context->passes;
	struct gp_pass next = {0};
	if (kind == GP_WORK_BOUND) {
		gp_targets_describe(&context->targets, framebuffer, &next);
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
	gp_stream_cut(&context->stream, &next);
}

static bool stays_in_pass(
	const struct gp_context *context, enum gp_work_kind kind, uint64_t on) {
	return context->stream.pass && kind == context->passes.open_kind &&
		(kind == GP_WORK_DISPATCH ||
			(kind == GP_WORK_BOUND && on == context->target));
}

bool gp_passes_work(struct gp_context *context, struct gp_work work) {
	struct gp_passes *passes = &context->passes;
	struct gp_pass *open = context->stream.pass;
	/* A draw is tallied before it gets here. */
	settle_draws(context, count_draws() - (work.kind == GP_WORK_DRAW));
	passes->counts_draws = true;
	if (open && work.kind == GP_WORK_COPY) {
		return false;
	}
	enum gp_work_kind kind =
		work.kind == GP_WORK_DISPATCH || work.kind == GP_WORK_MIPMAP
		? work.kind
		: GP_WORK_BOUND;
	GLuint framebuffer = work.kind == GP_WORK_NAMED ? work.framebuffer
							: context->targets.draw;
	uint64_t target = gp_targets_identify(&context->targets, framebuffer);
	if (!stays_in_pass(context, kind, target)) {
		context->target = target;
		open_pass(context, kind, framebuffer);
		return true;
	}
	if (passes->least_depth < passes->label_depth &&
		open->shape.kind != GP_PASS_REST) {
		passes->label_depth = passes->least_depth;
		set_label(passes, open);
	}
	return false;
}

static struct gp_window_size *find_window(
	struct gp_passes *passes, uintptr_t surface) {
	for (size_t i = 0; i < GP_LENGTH(passes->windows); i++) {
		if (passes->windows[i].surface == surface) {
			return &passes->windows[i];
		}
	}
	return &passes->windows[passes->next_window++ %
		GP_LENGTH(passes->windows)];
}

/* Under X, to measure is to ask the server. A resize changes the viewport. */
static void size_window(struct gp_context *context, uintptr_t surface) {
	struct gp_window_size *size = find_window(&context->passes, surface);
	struct gp_window_size now = {.surface = surface};
	context->get_integer(GL_VIEWPORT, now.viewport);
	if (size->surface != surface ||
		memcmp(size->viewport, now.viewport, sizeof(now.viewport)) !=
			0) {
		struct gp_window_api api;
		if (!gp_window_api_init(&api, &context->winsys) ||
			gp_window_current(&api, false) != surface) {
			return;
		}
		struct gp_window_shape shape = gp_window_measure(&api, surface);
		now.width = (uint32_t)shape.width;
		now.height = (uint32_t)shape.height;
		*size = now;
	}
	gp_stream_size_window(&context->stream, size->width, size->height);
}

void gp_passes_end_frame(struct gp_context *context, uintptr_t surface) {
	gp_passes_pause(context);
	context->passes.depth = 0;
	if (context->stream.pass) {
		size_window(context, surface);
	}
}

static struct gp_context *breaking_context(void) {
	struct gp_context *context = gp_this_thread.context;
	return context && context->stream.breaks_frame ? context : NULL;
}

void gp_passes_push_group(GLsizei length, const char *text) {
	struct gp_context *context = breaking_context();
	if (!context) {
		return;
	}
	struct gp_passes *passes = &context->passes;
	if (passes->depth < GP_LENGTH(passes->groups)) {
		gp_label_copy(passes->groups[passes->depth], length, text);
	}
	passes->depth++;
}

void gp_passes_pop_group(void) {
	struct gp_context *context = breaking_context();
	if (!context || context->passes.depth == 0) {
		return;
	}
	struct gp_passes *passes = &context->passes;
	passes->depth--;
	/* Only if the pass goes on does it lose that group's name. */
	if (passes->depth < passes->least_depth) {
		passes->least_depth = passes->depth;
		gp_context_await_work(context);
	}
}
