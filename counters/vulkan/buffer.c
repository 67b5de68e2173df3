#include "counters/vulkan/buffer.h"

/* Vulkan promises such a type for every buffer. */
static uint32_t find_mappable(
	const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed) {
	VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
		VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
		if ((allowed >> i & 1) &&
			(memory->memoryTypes[i].propertyFlags & wanted) ==
				wanted) {
			return i;
		}
	}
	return 0;
}

static VkResult back_with_memory(
	struct gp_vk_buffer *buffer, const struct gp_vk *vk) {
	VkMemoryRequirements needs;
	vk->GetBufferMemoryRequirements(vk->handle, buffer->handle, &needs);
	VkMemoryAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.allocationSize = needs.size,
		.memoryTypeIndex =
			find_mappable(&vk->memory, needs.memoryTypeBits),
	};
	VkDeviceMemory memory = VK_NULL_HANDLE;
	VkResult result = vk->AllocateMemory(vk->handle, &info, NULL, &memory);
	if (result != VK_SUCCESS) {
		return result;
	}
	buffer->memory = memory;
	result = vk->BindBufferMemory(vk->handle, buffer->handle, memory, 0);
	if (result != VK_SUCCESS) {
		return result;
	}
	return vk->MapMemory(
		vk->handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

VkResult gp_vk_buffer_init(struct gp_vk_buffer *buffer, const struct gp_vk *vk,
	VkDeviceSize size, VkBufferUsageFlags usage) {
	*buffer = (struct gp_vk_buffer){0};
	VkBufferCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		.size = size,
		.usage = usage,
	};
	VkBuffer handle = VK_NULL_HANDLE;
	VkResult result = vk->CreateBuffer(vk->handle, &info, NULL, &handle);
	if (result != VK_SUCCESS) {
		return result;
	}
	*buffer = (struct gp_vk_buffer){.handle = handle, .size = size};
	result = back_with_memory(buffer, vk);
	if (result != VK_SUCCESS) {
		gp_vk_buffer_finish(buffer, vk);
	}
	return result;
}

void gp_vk_buffer_finish(struct gp_vk_buffer *buffer, const struct gp_vk *vk) {
	vk->DestroyBuffer(vk->handle, buffer->handle, NULL);
	vk->FreeMemory(vk->handle, buffer->memory, NULL);
	*buffer = (struct gp_vk_buffer){0};
}
