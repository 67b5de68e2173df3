#ifndef GP_CLI_STACKS_THREAD_H
#define GP_CLI_STACKS_THREAD_H

#include "cli/stacks/running.h"
#include "cli/stacks/unwind.h"

/* How often to call gp_sampled_thread_step. */
#define GP_LOOK_PERIOD_MS 4

struct gp_thread_sample {
	int64_t ns;
	struct gp_tree_node *node;
	uint32_t us; /* the time that it stands for */
};

/* One of the game's threads, and its latest samples. All zero is none. */
struct gp_sampled_thread {
	pid_t id; /* as the game knows it */
	bool is_open;
	int64_t opened_ns, looked_ns;
	struct gp_running running;
	struct gp_blocked blocked;
	struct gp_tree_node *blocked_in;
	struct gp_thread_sample *samples; /* the oldest first */
	size_t count, capacity;
};

/* What a refusal costs, and its cure. `error` is gp_running_open's. */
const char *gp_running_refusal(int error);
#define GP_LOOK_REFUSAL \
	"the game may not be inspected, so its waits get no call stacks " \
	"(it forbids that, or kernel.yama.ptrace_scope is above 1)"

/* Says so if the kernel refuses. */
void gp_sampled_thread_open(struct gp_sampled_thread *thread, pid_t process);

/* The samples stay. */
void gp_sampled_thread_close(struct gp_sampled_thread *thread);
void gp_sampled_thread_finish(struct gp_sampled_thread *thread);

void gp_sampled_thread_step(struct gp_sampled_thread *thread,
	struct gp_unwinder *unwinder, bool wants_waits);

/* The first sample after that time, or `count`. */
size_t gp_sampled_thread_find(
	const struct gp_sampled_thread *thread, int64_t ns);

void gp_sampled_thread_forget(
	struct gp_sampled_thread *thread, int64_t until_ns);

#endif
