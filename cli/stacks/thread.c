#include <errno.h>
#include <string.h>

#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/common/process.h"
#include "cli/stacks/thread.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

/* Half of these are over ten minutes' worth, for a log that keeps seconds. */
#define SAMPLES_MAX (1 << 19)

/* After a late look, a wait that has begun since gets no more than this. */
#define NEW_WAIT_MAX_NS (GP_NS_PER_MS * 2 * GP_LOOK_PERIOD_MS)

const char *gp_running_refusal(int error) {
	if (error == ENOMEM) {
		return "no memory may be locked for call stacks, so only waits get them (raise 'ulimit -l')";
	}
	return error == EACCES
		? "the kernel refuses perf events, so only waits get call stacks (run 'sudo sysctl kernel.perf_event_paranoid=2')"
		: "the kernel refuses perf events, so only waits get call stacks (allow perf_event_open in the container or sandbox)";
}

void gp_sampled_thread_open(struct gp_sampled_thread *thread, pid_t process) {
	pid_t id = gp_process_find_thread(process, thread->id);
	if (id < 0) {
		return;
	}
	bool samples = gp_running_open(&thread->running, id);
	if (!samples && errno != ESRCH) {
		gp_log("%s", gp_running_refusal(errno));
	}
	gp_blocked_open(&thread->blocked, process, id);
	thread->is_open = true;
	thread->opened_ns = thread->looked_ns = gp_now_ns();
}

void gp_sampled_thread_close(struct gp_sampled_thread *thread) {
	if (thread->is_open) {
		gp_running_close(&thread->running);
		gp_blocked_close(&thread->blocked);
		thread->is_open = false;
	}
}

void gp_sampled_thread_finish(struct gp_sampled_thread *thread) {
	gp_sampled_thread_close(thread);
	free(thread->samples);
	*thread = (struct gp_sampled_thread){0};
}

static void drop_oldest(struct gp_sampled_thread *thread, size_t count) {
	thread->count -= count;
	memmove(thread->samples, thread->samples + count,
		thread->count * sizeof(*thread->samples));
}

static void add(
	struct gp_sampled_thread *thread, struct gp_thread_sample sample) {
	if (thread->count == SAMPLES_MAX) {
		drop_oldest(thread, SAMPLES_MAX / 2);
	} else if (thread->count == thread->capacity) {
		thread->capacity = thread->capacity ? thread->capacity * 2 : 64;
		thread->samples = gp_resize(
			thread->samples, thread->capacity, sizeof(sample));
	}
	size_t place = thread->count++;
	for (; place > 0 && thread->samples[place - 1].ns > sample.ns;
		place--) {
		thread->samples[place] = thread->samples[place - 1];
	}
	thread->samples[place] = sample;
}

static void look(struct gp_sampled_thread *thread, struct gp_unwinder *unwinder,
	struct gp_snapshot *snapshot) {
	struct gp_wait wait;
	int64_t now_ns = gp_now_ns(), passed_ns = now_ns - thread->looked_ns;
	thread->looked_ns = now_ns;
	switch (gp_blocked_look(&thread->blocked,
		gp_unwinder_is_32_bit(unwinder), snapshot, &wait)) {
	case GP_LOOK_BLOCKED:
		thread->blocked_in = gp_unwind(unwinder, snapshot, &wait);
		passed_ns = passed_ns < NEW_WAIT_MAX_NS ? passed_ns
							: NEW_WAIT_MAX_NS;
		break;
	case GP_LOOK_STILL_BLOCKED:
		break;
	case GP_LOOK_REFUSED:
		gp_log(GP_LOOK_REFUSAL);
		return;
	case GP_LOOK_ENDED:
		gp_sampled_thread_close(thread);
		return;
	case GP_LOOK_RUNNING:
		return;
	}
	int64_t us = passed_ns / 1000;
	add(thread,
		(struct gp_thread_sample){
			.ns = now_ns,
			.node = thread->blocked_in,
			.us = us < UINT32_MAX ? (uint32_t)us : UINT32_MAX,
		});
}

void gp_sampled_thread_step(struct gp_sampled_thread *thread,
	struct gp_unwinder *unwinder, bool wants_waits) {
	static struct gp_snapshot snapshot;
	while (gp_running_next(&thread->running, &snapshot)) {
		if (thread->running.mapped_code) {
			thread->running.mapped_code = false;
			gp_unwinder_read_maps(unwinder);
		}
		add(thread,
			(struct gp_thread_sample){
				.ns = snapshot.ns,
				.node = gp_unwind(unwinder, &snapshot, NULL),
				.us = GP_RUNNING_PERIOD_US,
			});
	}
	if (thread->is_open && wants_waits) {
		look(thread, unwinder, &snapshot);
	}
}

size_t gp_sampled_thread_find(
	const struct gp_sampled_thread *thread, int64_t ns) {
	return GP_BISECT(i, 0, thread->count, thread->samples[i].ns <= ns);
}

void gp_sampled_thread_forget(
	struct gp_sampled_thread *thread, int64_t until_ns) {
	size_t count = gp_sampled_thread_find(thread, until_ns);
	if (count > thread->count / 2) {
		drop_oldest(thread, count);
	}
}
