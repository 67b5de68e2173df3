#include "mali/fence.h"
#include "counters/util/clock.h"

/* Short, so that a late wake-up cannot pass for a late GPU. */
#define WAIT_NS (2 * GP_NS_PER_MS)
#define ABANDON_NS (500 * GP_NS_PER_MS)

/* The states beyond those of enum gp_fence_result. */
enum {
	IN_USE = GP_FENCE_LOST + 1,
	ABANDONED_IN_USE,
};

void gp_fence_place(
	struct gp_fence *fence, struct gp_queue *queue, int64_t now_ns) {
	fence->passed_ns = now_ns;
	fence->queue = queue;
	fence->handle = queue ? queue->impl->place_fence(queue) : 0;
	fence->state = fence->handle ? GP_FENCE_PENDING : GP_FENCE_PASSED;
}

static bool change(struct gp_fence *fence, uint32_t from, uint32_t to) {
	return atomic_compare_exchange_strong(&fence->state, &from, to);
}

static void end_use(struct gp_fence *fence, enum gp_fence_result next) {
	if (next != GP_FENCE_PENDING && fence->state == IN_USE) {
		fence->queue->impl->destroy_fence(fence->queue, fence->handle);
	}
	if (!change(fence, IN_USE, next)) {
		fence->state = GP_FENCE_LOST;
	}
}

static enum gp_fence_result wait_for(
	struct gp_fence *fence, int64_t timeout_ns) {
	int64_t timeout_at = gp_now_ns() + timeout_ns;
	enum gp_fence_result result = fence->queue->impl->wait_fence(
		fence->queue, fence->handle, timeout_ns);
	if (result == GP_FENCE_PENDING || timeout_ns > 0) {
		int64_t now = gp_now_ns();
		fence->passed_ns = now < timeout_at ? now : timeout_at;
	}
	return result;
}

enum gp_fence_result gp_fence_check(struct gp_fence *fence, bool wait) {
	if (change(fence, GP_FENCE_PENDING, IN_USE)) {
		/* Look first: a wait that ends at once tells no time. */
		enum gp_fence_result result = wait_for(fence, 0);
		if (result == GP_FENCE_PENDING && wait &&
			fence->state == IN_USE) {
			result = wait_for(fence, WAIT_NS);
		}
		end_use(fence, result);
	}
	return (enum gp_fence_result)fence->state;
}

void gp_fence_discard(struct gp_fence *fence) {
	if (change(fence, GP_FENCE_PENDING, IN_USE)) {
		end_use(fence, GP_FENCE_LOST);
	}
}

/* The API's object goes with the display or the device. */
void gp_fence_abandon(struct gp_fence *fence) {
	int64_t deadline = gp_now_ns() + ABANDON_NS;
	while (!change(fence, GP_FENCE_PENDING, GP_FENCE_LOST)) {
		change(fence, IN_USE, ABANDONED_IN_USE);
		uint32_t state = fence->state;
		if (state == GP_FENCE_PASSED || state == GP_FENCE_LOST ||
			gp_now_ns() > deadline) {
			return;
		}
		gp_sleep_ns(GP_NS_PER_MS / 4);
	}
}
