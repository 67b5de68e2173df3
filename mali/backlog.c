#include "mali/backlog.h"
#include "counters/util/array.h"

static struct gp_mali_swap *slot(
	struct gp_mali_backlog *backlog, uint32_t ticket) {
	return &backlog->swaps[ticket % GP_LENGTH(backlog->swaps)];
}

struct gp_mali_swap *gp_mali_backlog_reserve(
	struct gp_mali_backlog *backlog, uint32_t *ticket) {
	do {
		uint32_t tail = backlog->tail;
		*ticket = backlog->head;
		if (*ticket - tail >= GP_LENGTH(backlog->swaps)) {
			backlog->gap = true;
			return NULL;
		}
	} while (!atomic_compare_exchange_weak(
		&backlog->head, ticket, *ticket + 1));
	struct gp_mali_swap *swap = slot(backlog, *ticket);
	swap->after_gap = atomic_exchange(&backlog->gap, false);
	return swap;
}

void gp_mali_backlog_publish(struct gp_mali_swap *swap, uint32_t ticket) {
	swap->published = ticket + 1;
}

static struct gp_mali_swap *find(
	struct gp_mali_backlog *backlog, uint32_t ticket) {
	struct gp_mali_swap *swap = slot(backlog, ticket);
	return swap->published == ticket + 1 ? swap : NULL;
}

struct gp_mali_swap *gp_mali_backlog_peek(
	struct gp_mali_backlog *backlog, uint32_t places) {
	return find(backlog, backlog->tail + places);
}

static void release_frame(struct gp_mali_swap *swap) {
	struct gp_frame *frame = atomic_exchange(&swap->frame, NULL);
	if (frame) {
		gp_frame_release(frame);
	}
}

void gp_mali_backlog_pop(struct gp_mali_backlog *backlog) {
	struct gp_mali_swap *swap = slot(backlog, backlog->tail);
	release_frame(swap);
	swap->owner = NULL;
	backlog->tail++;
	gp_wakeup_send(&swap->served);
}

bool gp_mali_backlog_has(struct gp_mali_backlog *backlog, uint32_t ticket) {
	return (int32_t)(ticket - backlog->tail) >= 0;
}

bool gp_mali_backlog_holds(
	struct gp_mali_backlog *backlog, const struct gp_sampler *owner) {
	for (uint32_t i = backlog->tail; i != backlog->head; i++) {
		if (slot(backlog, i)->owner == owner &&
			slot(backlog, i)->frame) {
			return true;
		}
	}
	return false;
}

void gp_mali_backlog_release(
	struct gp_mali_backlog *backlog, const struct gp_sampler *owner) {
	for (size_t i = 0; i < GP_LENGTH(backlog->swaps); i++) {
		if (backlog->swaps[i].owner == owner) {
			release_frame(&backlog->swaps[i]);
		}
	}
}

void gp_mali_backlog_abandon(
	struct gp_mali_backlog *backlog, const struct gp_sampler *owner) {
	for (size_t i = 0; i < GP_LENGTH(backlog->swaps); i++) {
		if (backlog->swaps[i].owner == owner) {
			gp_fence_abandon(&backlog->swaps[i].fence);
		}
	}
	gp_mali_backlog_release(backlog, owner);
}
