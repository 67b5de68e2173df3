#ifndef GP_SHIM_VULKAN_HANDLES_H
#define GP_SHIM_VULKAN_HANDLES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * A table from Vulkan's handles to what we know of them. Many threads record at
 * once, so finding takes no lock: an entry stays in its chain, to be used
 * again. The game may not use a handle while it is being made or destroyed.
 */

#define GP_VK_BUCKET_BITS 10

struct gp_vk_entry {
	_Atomic uint64_t key; /* 0 while it is free */
	void *value;
	struct gp_vk_entry *next;
};

/* All zero is empty. */
struct gp_vk_handles {
	_Atomic(struct gp_vk_entry *) buckets[1 << GP_VK_BUCKET_BITS];
};

static inline size_t gp_vk_bucket(uint64_t key) {
	return (uint32_t)key * UINT32_C(0x9e3779b1) >> (32 - GP_VK_BUCKET_BITS);
}

static inline struct gp_vk_entry *gp_vk_handles_entry(
	const struct gp_vk_handles *handles, uint64_t key) {
	struct gp_vk_entry *entry = atomic_load_explicit(
		&handles->buckets[gp_vk_bucket(key)], memory_order_acquire);
	while (entry &&
		atomic_load_explicit(&entry->key, memory_order_relaxed) !=
			key) {
		entry = entry->next;
	}
	return entry;
}

/* NULL if it is not there. */
static inline void *gp_vk_handles_find(
	const struct gp_vk_handles *handles, uint64_t key) {
	const struct gp_vk_entry *entry = gp_vk_handles_entry(handles, key);
	return entry ? entry->value : NULL;
}

/* False if there is no memory. */
bool gp_vk_handles_add(
	struct gp_vk_handles *handles, uint64_t key, void *value);

/* Adds a value of `size` zero bytes, to be freed. NULL if there is no memory.
 */
void *gp_vk_handles_create(
	struct gp_vk_handles *handles, uint64_t key, size_t size);

/* Returns its value, or NULL. */
void *gp_vk_handles_remove(struct gp_vk_handles *handles, uint64_t key);

/* Empties it, and gives each value to `destroy`. */
void gp_vk_handles_finish(
	struct gp_vk_handles *handles, void (*destroy)(void *value));

/* The same, for values that need only be freed. */
void gp_vk_handles_free_all(struct gp_vk_handles *handles);

/* Instances, devices, queues and command buffers: handles that are pointers. */
extern __attribute__((
	visibility("hidden"))) struct gp_vk_handles gp_vk_dispatchable;

#endif
