#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "amd/radeon_tables.h"
#include "amd/vulkan_monitor.h"
#include "counters/catalogue.h"
#include "counters/empty.h"
#include "counters/util/array.h"

#define FRAMES_IN_FLIGHT 64

/* RADV's percentages are left out: those of several buffers do not add up. */
static const struct {
	char ours[20];
	char drivers[20];
} names[GP_VK_MONITOR_COUNTERS] = {
	{.ours = "gpu_active_cycles", .drivers = "GPU active cycles"},
	{.ours = "waves", .drivers = "Waves"},
	{.ours = "valu_instructions", .drivers = "VALU Instructions"},
	{.ours = "salu_instructions", .drivers = "SALU Instructions"},
	{.ours = "memory_read_bytes", .drivers = "VRAM read size"},
};

struct sum {
	struct gp_frame *frame; /* held, or NULL if no row waits for it */
	double values[GP_VK_MONITOR_COUNTERS];
	uint32_t unread;
	uint64_t fence; /* after the frame's work */
	bool has_run;
	bool missed;
};

struct gp_vk_query {
	struct gp_vk_monitor *monitor;
	VkQueryPool pool;
	/* It may not be reset in the buffer that begins it. */
	VkCommandBuffer reset;
	struct sum *sum; /* NULL unless it is in the list of the unread */
	struct gp_vk_query *prev, *next;
};

struct gp_vk_monitor {
	struct gp_sampler base; /* of the first queue to present */
	const struct gp_vk *vk;
	struct gp_vk_monitor_choice choice;
	const struct gp_request *request; /* NULL without a sampler */
	struct gp_queue *queue; /* the sampler's */

	pthread_mutex_t lock; /* for all below */
	VkCommandPool pool;
	struct gp_vk_query *unread;
	struct sum *open, *ended; /* each may be NULL */
	size_t turn;
	struct sum sums[FRAMES_IN_FLIGHT];
};

bool gp_vk_monitor_choose(struct gp_vk_monitor_choice *choice,
	const VkPerformanceCounterKHR *counters,
	const VkPerformanceCounterDescriptionKHR *descriptions,
	uint32_t count) {
	for (size_t i = 0; i < GP_VK_MONITOR_COUNTERS; i++) {
		uint32_t at = 0;
		while (at < count &&
			strcmp(descriptions[at].name, names[i].drivers) != 0) {
			at++;
		}
		if (at == count ||
			counters[at].storage !=
				VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR ||
			counters[at].scope ==
				VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR) {
			return false;
		}
		choice->indices[i] = at;
	}
	return true;
}

VkQueryPoolPerformanceCreateInfoKHR gp_vk_monitor_request(
	const struct gp_vk_monitor_choice *choice) {
	return (VkQueryPoolPerformanceCreateInfoKHR){
		.sType =
			VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR,
		.queueFamilyIndex = choice->family,
		.counterIndexCount = GP_VK_MONITOR_COUNTERS,
		.pCounterIndices = choice->indices,
	};
}

struct gp_vk_monitor *gp_vk_monitor_create(
	const struct gp_vk *vk, struct gp_vk_monitor_choice choice) {
	struct gp_vk_monitor *monitor = calloc(1, sizeof(*monitor));
	if (!monitor) {
		return NULL;
	}
	VkCommandPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.queueFamilyIndex = choice.family,
	};
	VkResult result =
		vk->CreateCommandPool(vk->handle, &pool, NULL, &monitor->pool);
	if (result != VK_SUCCESS) {
		goto free_monitor;
	}
	VkAcquireProfilingLockInfoKHR lock = {
		.sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
	result = vk->AcquireProfilingLockKHR(vk->handle, &lock);
	if (result != VK_SUCCESS) {
		goto destroy_pool;
	}
	monitor->vk = vk;
	monitor->choice = choice;
	pthread_mutex_init(&monitor->lock, NULL);
	return monitor;

destroy_pool:
	vk->DestroyCommandPool(vk->handle, monitor->pool, NULL);
free_monitor:
	free(monitor);
	return NULL;
}

void gp_vk_monitor_destroy(struct gp_vk_monitor *monitor) {
	if (monitor) {
		const struct gp_vk *vk = monitor->vk;
		vk->DestroyCommandPool(vk->handle, monitor->pool, NULL);
		vk->ReleaseProfilingLockKHR(vk->handle);
		pthread_mutex_destroy(&monitor->lock);
		free(monitor);
	}
}

static bool record_reset(struct gp_vk_query *query) {
	const struct gp_vk *vk = query->monitor->vk;
	VkCommandBufferAllocateInfo buffer = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandPool = query->monitor->pool,
		.commandBufferCount = 1,
	};
	VkCommandBufferBeginInfo begin = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
	VkResult result =
		vk->AllocateCommandBuffers(vk->handle, &buffer, &query->reset);
	if (result == VK_SUCCESS) {
		result = vk->BeginCommandBuffer(query->reset, &begin);
	}
	if (result == VK_SUCCESS) {
		vk->CmdResetQueryPool(query->reset, query->pool, 0, 1);
		result = vk->EndCommandBuffer(query->reset);
	}
	return result == VK_SUCCESS;
}

struct gp_vk_query *gp_vk_query_create(struct gp_vk_monitor *monitor) {
	const struct gp_vk *vk = monitor->vk;
	struct gp_vk_query *query = calloc(1, sizeof(*query));
	if (!query) {
		return NULL;
	}
	query->monitor = monitor;
	VkQueryPoolPerformanceCreateInfoKHR request =
		gp_vk_monitor_request(&monitor->choice);
	VkQueryPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
		.pNext = &request,
		.queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
		.queryCount = 1,
	};
	VkResult result =
		vk->CreateQueryPool(vk->handle, &pool, NULL, &query->pool);
	if (result != VK_SUCCESS) {
		free(query);
		return NULL;
	}
	pthread_mutex_lock(&monitor->lock);
	bool ready = record_reset(query);
	pthread_mutex_unlock(&monitor->lock);
	if (!ready) {
		gp_vk_query_destroy(query);
		return NULL;
	}
	return query;
}

/* Only once its buffer has run. Before, the pool may hold an older result. */
static void read_query(struct gp_vk_query *query) {
	struct sum *sum = query->sum;
	if (!sum) {
		return;
	}
	const struct gp_vk *vk = query->monitor->vk;
	VkPerformanceCounterResultKHR values[GP_VK_MONITOR_COUNTERS];
	VkResult result = vk->GetQueryPoolResults(vk->handle, query->pool, 0, 1,
		sizeof(values), values, sizeof(values), 0);
	for (size_t i = 0; result == VK_SUCCESS && i < GP_LENGTH(values); i++) {
		sum->values[i] += values[i].float64;
	}
	sum->missed |= result != VK_SUCCESS;
	sum->unread--;
	query->sum = NULL;
	DL_DELETE(query->monitor->unread, query);
}

void gp_vk_query_destroy(struct gp_vk_query *query) {
	if (!query) {
		return;
	}
	struct gp_vk_monitor *monitor = query->monitor;
	const struct gp_vk *vk = monitor->vk;
	pthread_mutex_lock(&monitor->lock);
	read_query(query);
	vk->FreeCommandBuffers(vk->handle, monitor->pool, 1, &query->reset);
	pthread_mutex_unlock(&monitor->lock);
	vk->DestroyQueryPool(vk->handle, query->pool, NULL);
	free(query);
}

void gp_vk_query_begin(
	const struct gp_vk_query *query, VkCommandBuffer buffer) {
	query->monitor->vk->CmdBeginQuery(buffer, query->pool, 0, 0);
}

void gp_vk_query_end(const struct gp_vk_query *query, VkCommandBuffer buffer) {
	query->monitor->vk->CmdEndQuery(buffer, query->pool, 0);
}

void gp_vk_query_submit(struct gp_vk_query *query, VkQueue queue) {
	struct gp_vk_monitor *monitor = query->monitor;
	const struct gp_vk *vk = monitor->vk;
	VkSubmitInfo batch = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &query->reset,
	};
	pthread_mutex_lock(&monitor->lock);
	/* The game has waited for the buffer's last run. */
	read_query(query);
	pthread_mutex_unlock(&monitor->lock);
	VkResult result = vk->QueueSubmit(queue, 1, &batch, VK_NULL_HANDLE);

	pthread_mutex_lock(&monitor->lock);
	if (monitor->open) {
		query->sum = monitor->open;
		query->sum->unread++;
		/* The frame's fence tells nothing of another queue. */
		query->sum->missed |= result != VK_SUCCESS ||
			queue != gp_vk_from_queue(monitor->queue)->handle;
		DL_APPEND(monitor->unread, query);
	}
	pthread_mutex_unlock(&monitor->lock);
}

void gp_vk_monitor_miss(struct gp_vk_monitor *monitor) {
	pthread_mutex_lock(&monitor->lock);
	if (monitor->open) {
		monitor->open->missed = true;
	}
	pthread_mutex_unlock(&monitor->lock);
}

static struct gp_vk_monitor *monitor_of(struct gp_sampler *sampler) {
	return GP_CONTAINER_OF(sampler, struct gp_vk_monitor, base);
}

static struct gp_source *monitor_create_source(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_vk_queue *queue = gp_vk_from_queue(host->queue);
	if (!queue || !queue->vk->monitor) {
		gp_status_set(status,
			"only for Vulkan games on RADV and RDNA 2, with GPUPROF_VULKAN_COUNTERS=1");
		return NULL;
	}
	gp_status_set(status, VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME);
	return calloc(1, sizeof(struct gp_source));
}

static bool monitor_list(struct gp_source *source,
	struct gp_catalogue *catalogue, const char *wanted) {
	for (size_t i = 0; i < GP_VK_MONITOR_COUNTERS; i++) {
		const struct gp_radeon_counter *named = gp_radeon_counters;
		while (strcmp(named->name, names[i].ours) != 0) {
			named++;
		}
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = named->name,
				.unit = named->unit,
				.description = named->description,
				.type = named->type,
				.scope = GP_SCOPE_GPU,
				.presets = named->presets | GP_PRESET_DEFAULT,
				.key = i,
			});
	}
	return true;
}

static struct gp_sampler *monitor_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *base) {
	const struct gp_vk_queue *queue = gp_vk_from_queue(base);
	struct gp_vk_monitor *monitor = queue ? queue->vk->monitor : NULL;
	if (!monitor || monitor->request) {
		return NULL;
	}
	monitor->request = request;
	monitor->queue = base;
	return &monitor->base;
}

/* The next frame opens at once: other threads submit during a present. */
static void monitor_end(struct gp_sampler *sampler, struct gp_frame *frame) {
	struct gp_vk_monitor *monitor = monitor_of(sampler);
	pthread_mutex_lock(&monitor->lock);
	monitor->ended = monitor->open;
	struct sum *next = &monitor->sums[++monitor->turn % FRAMES_IN_FLIGHT];
	monitor->open =
		frame && !next->frame && next->unread == 0 ? next : NULL;
	if (monitor->open) {
		*next = (struct sum){0};
	}
	pthread_mutex_unlock(&monitor->lock);
}

static void monitor_swapped(
	struct gp_sampler *sampler, struct gp_frame *frame) {
	struct gp_vk_monitor *monitor = monitor_of(sampler);
	pthread_mutex_lock(&monitor->lock);
	struct sum *ended = monitor->ended;
	bool missed = ended && ended->missed;
	if (ended && !missed) {
		ended->fence =
			monitor->queue->impl->place_fence(monitor->queue);
	}
	if (ended && ended->fence != 0) {
		gp_frame_hold(frame);
		ended->frame = frame;
	}
	pthread_mutex_unlock(&monitor->lock);
	if (missed) {
		gp_explain_empty(&gp_vk_monitor_source,
			"Vulkan allows no query round some of the game's work, such as secondary command buffers");
	}
}

static void release(const struct gp_vk_monitor *monitor, struct sum *sum) {
	const struct gp_request *request = monitor->request;
	monitor->queue->impl->destroy_fence(monitor->queue, sum->fence);
	bool whole = !sum->missed && sum->unread == 0;
	for (size_t i = 0; whole && i < request->input_count; i++) {
		struct gp_input input = request->inputs[i];
		gp_frame_set(sum->frame, input.cell,
			gp_value_count(
				(uint64_t)sum->values[input.counter->key]));
	}
	gp_frame_release(sum->frame);
	sum->frame = NULL;
}

static bool release_frames(struct gp_vk_monitor *monitor, bool all) {
	pthread_mutex_lock(&monitor->lock);
	struct gp_queue *queue = monitor->queue;
	struct gp_vk_query *query = NULL, *later = NULL;
	DL_FOREACH_SAFE (monitor->unread, query, later) {
		struct sum *sum = query->sum;
		if (sum->frame && !sum->has_run) {
			sum->has_run =
				queue->impl->wait_fence(queue, sum->fence, 0) !=
				GP_FENCE_PENDING;
		}
		if (sum->has_run) {
			read_query(query);
		}
	}
	bool holds_frames = false;
	for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
		struct sum *sum = &monitor->sums[i];
		if (sum->frame && (all || sum->unread == 0)) {
			release(monitor, sum);
		}
		holds_frames |= sum->frame != NULL;
	}
	pthread_mutex_unlock(&monitor->lock);
	return holds_frames;
}

static bool monitor_collect(struct gp_sampler *sampler) {
	return release_frames(monitor_of(sampler), false);
}

static void monitor_close(struct gp_sampler *sampler) {
	monitor_end(sampler, NULL);
	release_frames(monitor_of(sampler), true);
}

const struct gp_source_impl gp_vk_monitor_source = {
	.name = "vulkan_counters",
	.runs_monitors = true,
	.create = monitor_create_source,
	.list = monitor_list,
	.open = monitor_open,
	.end = monitor_end,
	.swapped = monitor_swapped,
	.collect = monitor_collect,
	.close = monitor_close,
};
