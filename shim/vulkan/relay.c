#include <sys/syscall.h>
#include <unistd.h>

#include "counters/calls/tally.h"
#include "counters/util/clock.h"
#include "shim/record/process.h"
#include "shim/record/threads.h"
#include "shim/vulkan/relay.h"

struct gp_render_thread gp_vk_calling_thread(void) {
	return (struct gp_render_thread){
		.id = (pid_t)syscall(SYS_gettid),
		.serial = gp_thread_serial(),
		.tally = gp_tally_get(),
	};
}

static bool runs_beside_us(const struct gp_render_thread *thread) {
	return thread->serial != gp_thread_serial() &&
		gp_thread_cpu_ns(thread->id) >= 0;
}

void gp_vk_find_relayed_thread(struct gp_queue *queue,
	const struct gp_render_thread *swapchain_creator,
	const struct gp_render_thread *device_creator) {
	struct gp_render_thread found = {0};
	if (runs_beside_us(swapchain_creator)) {
		found = *swapchain_creator;
	} else if (runs_beside_us(device_creator)) {
		found = *device_creator;
	}
	queue->relayed_thread = found;
	gp_threads_note_game(found.id);
}
