#include "mali/queue.h"
#include "util/array.h"

static struct gp_mali_swap *slot(struct gp_mali_queue *queue, uint32_t ticket) {
	return &queue->swaps[ticket % GP_LENGTH(queue->swaps)];
}

struct gp_mali_swap *gp_mali_queue_reserve(
	struct gp_mali_queue *queue, uint32_t *ticket) {
	do {
		uint32_t tail = queue->tail;
		*ticket = queue->head;
		if (*ticket - tail >= GP_LENGTH(queue->swaps)) {
			queue->gap = true;
			return NULL;
		}
	} while (!atomic_compare_exchange_weak(
		&queue->head, ticket, *ticket + 1));
	struct gp_mali_swap *swap = slot(queue, *ticket);
	swap->after_gap = atomic_exchange(&queue->gap, false);
	return swap;
}

void gp_mali_queue_publish(struct gp_mali_swap *swap, uint32_t ticket) {
	swap->published = ticket + 1;
}

static struct gp_mali_swap *find(struct gp_mali_queue *queue, uint32_t ticket) {
	struct gp_mali_swap *swap = slot(queue, ticket);
	return swap->published == ticket + 1 ? swap : NULL;
}

struct gp_mali_swap *gp_mali_queue_peek(
	struct gp_mali_queue *queue, uint32_t places) {
	return find(queue, queue->tail + places);
}

static void release_frame(struct gp_mali_swap *swap) {
	struct gp_frame *frame = atomic_exchange(&swap->frame, NULL);
	if (frame) {
		gp_frame_release(frame);
	}
}

void gp_mali_queue_pop(struct gp_mali_queue *queue) {
	struct gp_mali_swap *swap = slot(queue, queue->tail);
	release_frame(swap);
	swap->owner = NULL;
	queue->tail++;
	gp_bell_ring(&swap->served);
}

bool gp_mali_queue_has(struct gp_mali_queue *queue, uint32_t ticket) {
	return (int32_t)(ticket - queue->tail) >= 0;
}

bool gp_mali_queue_holds(
	struct gp_mali_queue *queue, const struct gp_sampler *owner) {
	for (uint32_t i = queue->tail; i != queue->head; i++) {
		if (slot(queue, i)->owner == owner && slot(queue, i)->frame) {
			return true;
		}
	}
	return false;
}

void gp_mali_queue_release(
	struct gp_mali_queue *queue, const struct gp_sampler *owner) {
	for (size_t i = 0; i < GP_LENGTH(queue->swaps); i++) {
		if (queue->swaps[i].owner == owner) {
			release_frame(&queue->swaps[i]);
		}
	}
}

void gp_mali_queue_abandon(
	struct gp_mali_queue *queue, const struct gp_sampler *owner) {
	for (size_t i = 0; i < GP_LENGTH(queue->swaps); i++) {
		if (queue->swaps[i].owner == owner) {
			gp_fence_abandon(&queue->swaps[i].fence);
		}
	}
	gp_mali_queue_release(queue, owner);
}
