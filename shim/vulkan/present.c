#include <errno.h>

#include "counters/util/array.h"
#include "counters/vulkan/timer.h"
#include "shim/session/lifecycle.h"
#include "shim/session/present.h"
#include "shim/vulkan/present.h"
#include "shim/vulkan/relay.h"
#include "shim/vulkan/swapchain.h"

/* Further swapchains of the same present get no row. */
#define MAX_SWAPCHAINS 16

static void become_presenter(
	struct gp_vk_stream *stream, struct gp_vk_swapchain *swapchain) {
	if (swapchain->presenter && swapchain->presenter != stream) {
		swapchain->presenter->presents = false;
	}
	swapchain->presenter = stream;
	stream->presents = true;
	stream->device->presenter = stream;
}

struct cutter {
	struct gp_vk_pass_taker base;
	struct gp_stream *stream;
};

static void cut(struct gp_vk_pass_taker *taker, const struct gp_pass *pass) {
	gp_stream_cut(
		GP_CONTAINER_OF(taker, struct cutter, base)->stream, pass);
}

static void add_passes(struct gp_vk_stream *stream) {
	struct cutter cutter = {.base.take = cut, .stream = &stream->stream};
	if (stream->stream.breaks_frame && stream->queue.timer) {
		gp_vk_timer_list_passes(stream->queue.timer, &cutter.base);
	}
}

/* `measures` is false for the windows that share a present with the first. */
static void end_frame(struct gp_present *present, struct gp_vk_stream *stream,
	struct gp_vk_presentation *ours, uint32_t index, bool measures) {
	struct gp_vk_swapchain *swapchain = gp_vk_swapchain_find(
		stream->device, ours->info.pSwapchains[index]);
	*present = (struct gp_present){0};
	if (!swapchain) {
		return;
	}
	present->display = (uintptr_t)stream->device->instance->handle;
	present->surface = (uintptr_t)swapchain->surface;
	present->stream = measures ? &stream->stream : NULL;
	gp_present_start(present);
	become_presenter(stream, swapchain);
	if (measures && stream->device->instance->translator) {
		gp_vk_find_relayed_thread(&stream->queue.base,
			&swapchain->creator, &stream->device->creator);
	}
	if (measures) {
		add_passes(stream);
	}
	gp_present_end_frame(present);
	if (present->session) {
		gp_log_origin_note_window(&present->session->origin,
			swapchain->extent.width, swapchain->extent.height);
	}
	if (present->session && present->session->panel) {
		gp_vk_overlay_draw(present, stream, &swapchain->overlay,
			ours->info.pImageIndices[index], ours);
	}
	gp_present_ready(present);
}

VkResult gp_vk_present(PFN_vkQueuePresentKHR real, struct gp_vk_stream *stream,
	const VkPresentInfoKHR *info) {
	if (!gp_session_is_wanted()) {
		return real(stream->queue.handle, info);
	}
	int saved_errno = errno;
	struct gp_present presents[MAX_SWAPCHAINS];
	uint32_t count = info->swapchainCount < MAX_SWAPCHAINS
		? info->swapchainCount
		: MAX_SWAPCHAINS;
	bool has_stream = !atomic_flag_test_and_set(&stream->in_use);
	int64_t began_ns = has_stream ? stream->stream.swapped_ns : 0;
	struct gp_vk_presentation ours;
	ours.info = *info;
	gp_lifecycle_watch_thread();
	for (uint32_t i = 0; i < count; i++) {
		end_frame(&presents[i], stream, &ours, i, has_stream && i == 0);
	}

	errno = saved_errno;
	VkResult result = real(stream->queue.handle, &ours.info);
	saved_errno = errno;

	for (uint32_t i = 0; i < count; i++) {
		/* A lost device may leave the game's array unwritten. */
		bool shown = result >= 0 ||
			(result == VK_ERROR_OUT_OF_DATE_KHR && info->pResults &&
				info->pResults[i] >= 0);
		gp_present_finish(&presents[i], shown);
	}
	if (has_stream && !stream->stream.measuring && stream->queue.timer) {
		gp_vk_timer_pause(stream->queue.timer);
	}
	if (has_stream && count > 0) {
		atomic_store_explicit(&stream->device->passes_due,
			gp_stream_breaks_soon(&stream->stream,
				presents[0].number + 1, began_ns),
			memory_order_relaxed);
	}
	if (has_stream) {
		atomic_flag_clear(&stream->in_use);
	}
	errno = saved_errno;
	return result;
}
