#include <stdlib.h>

#include "counters/util/array.h"
#include "shim/vulkan/handles.h"

struct gp_vk_handles gp_vk_dispatchable;

bool gp_vk_handles_add(
	struct gp_vk_handles *handles, uint64_t key, void *value) {
	_Atomic(struct gp_vk_entry *) *bucket =
		&handles->buckets[gp_vk_bucket(key)];
	struct gp_vk_entry *entry = *bucket;
	for (; entry; entry = entry->next) {
		uint64_t unused = 0;
		bool claimed = atomic_compare_exchange_strong(
			&entry->key, &unused, key);
		if (claimed) {
			entry->value = value;
			return true;
		}
	}
	entry = malloc(sizeof(*entry));
	if (!entry) {
		return false;
	}
	*entry = (struct gp_vk_entry){.key = key, .value = value};
	for (bool linked = false; !linked;) {
		linked = atomic_compare_exchange_weak(
			bucket, &entry->next, entry);
	}
	return true;
}

void *gp_vk_handles_create(
	struct gp_vk_handles *handles, uint64_t key, size_t size) {
	void *value = calloc(1, size);
	bool added = value && gp_vk_handles_add(handles, key, value);
	if (!added) {
		free(value);
		return NULL;
	}
	return value;
}

void *gp_vk_handles_remove(struct gp_vk_handles *handles, uint64_t key) {
	struct gp_vk_entry *entry =
		key != 0 ? gp_vk_handles_entry(handles, key) : NULL;
	if (!entry) {
		return NULL;
	}
	void *value = entry->value;
	entry->value = NULL;
	entry->key = 0;
	return value;
}

void gp_vk_handles_finish(
	struct gp_vk_handles *handles, void (*destroy)(void *value)) {
	for (size_t i = 0; i < GP_LENGTH(handles->buckets); i++) {
		struct gp_vk_entry *entry =
			atomic_exchange(&handles->buckets[i], NULL);
		while (entry) {
			struct gp_vk_entry *next = entry->next;
			if (entry->value) {
				destroy(entry->value);
			}
			free(entry);
			entry = next;
		}
	}
}

/* To take the address of free itself would make every process look it up. */
static void free_value(void *value) {
	free(value);
}

void gp_vk_handles_free_all(struct gp_vk_handles *handles) {
	gp_vk_handles_finish(handles, free_value);
}
