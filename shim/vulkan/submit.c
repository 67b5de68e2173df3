#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "counters/vulkan/timer.h"
#include "shim/vulkan/commands.h"
#include "shim/vulkan/submit.h"

/* One call, and the room for its copies. */
struct submission {
	const struct gp_vk_queue *queue;
	struct gp_vk_timer *timer; /* NULL if it is not timed */
	bool has_stamps;
	int saved_errno;
	void *allocated;
	alignas(max_align_t) char room[1024];
};

/* Returns `size` bytes, or NULL if the batches are to go as they are. */
static void *start(struct submission *submission, struct gp_vk_stream *stream,
	size_t size) {
	const struct gp_vk_stream *presenter =
		stream->presents ? stream : stream->device->presenter;
	submission->queue = &stream->queue;
	submission->timer = presenter && stream->queue.runs_shaders
		? presenter->queue.timer
		: NULL;
	submission->has_stamps = false;
	submission->saved_errno = errno;
	submission->allocated = NULL;
	if (!submission->timer) {
		return NULL;
	}
	if (size <= sizeof(submission->room)) {
		return submission->room;
	}
	submission->allocated = malloc(size);
	if (!submission->allocated) {
		gp_vk_timer_miss(submission->timer);
		submission->timer = NULL;
	}
	return submission->allocated;
}

/* Returns the batch's number, or GP_VK_UNTIMED. */
static uint64_t bracket(struct submission *submission, uint32_t buffer_count,
	bool takes_buffers, VkCommandBuffer stamps[2]) {
	if (!submission->timer || buffer_count == 0) {
		return GP_VK_UNTIMED;
	}
	if (!takes_buffers) {
		gp_vk_timer_miss(submission->timer);
		return GP_VK_UNTIMED;
	}
	uint64_t number = gp_vk_timer_bracket(
		submission->timer, submission->queue, stamps);
	submission->has_stamps |= number != GP_VK_UNTIMED;
	return number;
}

static VkResult finish(struct submission *submission, VkResult result) {
	if (result != VK_SUCCESS && submission->has_stamps) {
		gp_vk_timer_fail(submission->timer);
	}
	if (submission->allocated) {
		free(submission->allocated);
	}
	return result;
}

/* Ours are not protected, and a group has a mask for each of the game's. */
static bool takes_buffers(const VkSubmitInfo *batch) {
	const VkProtectedSubmitInfo *protection = gp_vk_find_in_chain(
		batch->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
	return !(protection && protection->protectedSubmit) &&
		!gp_vk_find_in_chain(batch->pNext,
			VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
}

VkResult gp_vk_submit(PFN_vkQueueSubmit submit, struct gp_vk_stream *stream,
	uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
	size_t buffer_count = 0;
	for (uint32_t i = 0; i < count; i++) {
		buffer_count += batches[i].commandBufferCount + 2;
	}
	struct submission submission;
	VkSubmitInfo *copies = start(&submission, stream,
		count * sizeof(*copies) +
			buffer_count * sizeof(VkCommandBuffer));
	VkCommandBuffer *buffers = copies ? (void *)(copies + count) : NULL;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t own = batches[i].commandBufferCount;
		VkCommandBuffer stamps[2];
		uint64_t number = bracket(
			&submission, own, takes_buffers(&batches[i]), stamps);
		for (uint32_t j = 0; j < own; j++) {
			gp_vk_commands_submit(stream->queue.handle,
				batches[i].pCommandBuffers[j], submission.timer,
				number);
		}
		if (copies) {
			copies[i] = batches[i];
		}
		if (copies && number != GP_VK_UNTIMED) {
			buffers[0] = stamps[0];
			memcpy(buffers + 1, batches[i].pCommandBuffers,
				own * sizeof(VkCommandBuffer));
			buffers[own + 1] = stamps[1];
			copies[i].pCommandBuffers = buffers;
			copies[i].commandBufferCount = own + 2;
			buffers += own + 2;
		}
	}
	errno = submission.saved_errno;
	return finish(&submission,
		submit(stream->queue.handle, count,
			submission.has_stamps ? copies : batches, fence));
}

static VkCommandBufferSubmitInfo entry_for(VkCommandBuffer buffer) {
	return (VkCommandBufferSubmitInfo){
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
		.commandBuffer = buffer,
	};
}

VkResult gp_vk_submit2(PFN_vkQueueSubmit2 submit, struct gp_vk_stream *stream,
	uint32_t count, const VkSubmitInfo2 *batches, VkFence fence) {
	size_t buffer_count = 0;
	for (uint32_t i = 0; i < count; i++) {
		buffer_count += batches[i].commandBufferInfoCount + 2;
	}
	struct submission submission;
	VkSubmitInfo2 *copies = start(&submission, stream,
		count * sizeof(*copies) +
			buffer_count * sizeof(VkCommandBufferSubmitInfo));
	VkCommandBufferSubmitInfo *buffers =
		copies ? (void *)(copies + count) : NULL;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t own = batches[i].commandBufferInfoCount;
		VkCommandBuffer stamps[2];
		uint64_t number = bracket(&submission, own,
			!(batches[i].flags & VK_SUBMIT_PROTECTED_BIT), stamps);
		for (uint32_t j = 0; j < own; j++) {
			gp_vk_commands_submit(stream->queue.handle,
				batches[i].pCommandBufferInfos[j].commandBuffer,
				submission.timer, number);
		}
		if (copies) {
			copies[i] = batches[i];
		}
		if (copies && number != GP_VK_UNTIMED) {
			buffers[0] = entry_for(stamps[0]);
			memcpy(buffers + 1, batches[i].pCommandBufferInfos,
				own * sizeof(*buffers));
			buffers[own + 1] = entry_for(stamps[1]);
			copies[i].pCommandBufferInfos = buffers;
			copies[i].commandBufferInfoCount = own + 2;
			buffers += own + 2;
		}
	}
	errno = submission.saved_errno;
	return finish(&submission,
		submit(stream->queue.handle, count,
			submission.has_stamps ? copies : batches, fence));
}
