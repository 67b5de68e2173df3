/* Takes a context's samplers through the steps of counters/source.h. */
#include <stdlib.h>

#include "shim/gl/context.h"
#include "shim/hooks/thread.h"

void gp_context_open(
	struct gp_context *context, const struct gp_plan *plan, bool same_gpu) {
	const struct gp_catalogue *catalogue = plan->catalogue;
	context->opened = true;
	context->gl.game = &context->game;
	context->samplers =
		calloc(catalogue->probe_count, sizeof(*context->samplers));
	for (size_t i = 0; context->samplers && i < catalogue->probe_count;
		i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		if (plan->requests[i].input_count == 0 ||
			!(same_gpu || probe->impl->any_gpu)) {
			continue;
		}
		struct gp_sampler *sampler = probe->impl->open(
			probe->source, &plan->requests[i], &context->gl.queue);
		if (sampler) {
			sampler->impl = probe->impl;
			context->samplers[context->sampler_count++] = sampler;
		}
	}
}

bool gp_context_is_compiling(struct gp_context *context) {
	if (context->game.display_list_open && context->described) {
		/* The game's glNewList may have failed. */
		GLint list = 0;
		if (context->gl.compatibility) {
			context->get_integer(GL_LIST_INDEX, &list);
		}
		context->game.display_list_open = list != 0;
	}
	return context->game.display_list_open;
}

void gp_context_await_work(struct gp_context *context) {
	context->awaits_work = true;
	gp_this_thread.plain_draws = NULL;
}

void gp_context_begin(struct gp_context *context) {
	if (gp_context_is_compiling(context)) {
		return;
	}
	for (size_t i = 0; i < context->sampler_count; i++) {
		struct gp_sampler *sampler = context->samplers[i];
		if (sampler->impl->begin) {
			sampler->impl->begin(sampler);
		}
	}
	context->measuring = true;
	gp_context_await_work(context);
}

bool gp_context_end(struct gp_context *context, struct gp_frame *frame) {
	/* Our calls would be compiled into the game's list, and not run. */
	if (gp_context_is_compiling(context)) {
		context->overran = context->measuring;
		return false;
	}
	if (context->overran) {
		context->overran = false;
		gp_context_end(context, NULL);
	}
	for (size_t i = 0; i < context->sampler_count; i++) {
		struct gp_sampler *sampler = context->samplers[i];
		if (sampler->impl->end) {
			sampler->impl->end(sampler, frame);
		}
	}
	context->measuring = false;
	context->holds_frames |= frame != NULL;
	return true;
}

void gp_context_presenting(struct gp_context *context, struct gp_frame *frame) {
	for (size_t i = 0; i < context->sampler_count; i++) {
		struct gp_sampler *sampler = context->samplers[i];
		if (sampler->impl->presenting) {
			sampler->impl->presenting(sampler, frame);
		}
	}
}

void gp_context_swapped(struct gp_context *context, struct gp_frame *frame) {
	for (size_t i = 0; i < context->sampler_count; i++) {
		struct gp_sampler *sampler = context->samplers[i];
		if (sampler->impl->swapped) {
			sampler->impl->swapped(sampler, frame);
		}
	}
}

void gp_context_collect(struct gp_context *context) {
	bool holds_frames = false;
	for (size_t i = 0; i < context->sampler_count; i++) {
		struct gp_sampler *sampler = context->samplers[i];
		if (sampler->impl->collect) {
			holds_frames |= sampler->impl->collect(sampler);
		}
	}
	context->holds_frames = holds_frames;
}

void gp_context_tell(struct gp_context *context, struct gp_game_call *call) {
	for (size_t i = 0; i < context->sampler_count; i++) {
		struct gp_sampler *sampler = context->samplers[i];
		if (sampler->impl->game_call) {
			sampler->impl->game_call(sampler, call);
		}
	}
}
