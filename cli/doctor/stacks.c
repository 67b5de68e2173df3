#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/doctor/stacks.h"
#include "cli/stacks/thread.h"
#include "counters/util/clock.h"

#define LOOKS_MAX (20000 / GP_LOOK_PERIOD_MS)

/* All zero is the failure of both checks. */
struct outcome {
	bool wait_named, wait_refused;
	int whole_samples;
	int sampling_error;
};

static struct gp_snapshot snapshot;

static _Noreturn void wait_then_spin(int pipe_end) {
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	char byte;
	for (volatile bool spins = read(pipe_end, &byte, 1) == 1; spins;) {
	}
	_exit(0);
}

static void rest(void) {
	gp_sleep_ns(GP_LOOK_PERIOD_MS * GP_NS_PER_MS);
}

static void look_at_wait(struct outcome *outcome, pid_t child) {
	struct gp_blocked blocked;
	gp_blocked_open(&blocked, child, child);
	enum gp_look look = GP_LOOK_RUNNING;
	bool named = false;
	/* It may wait for other things first, such as a page. */
	for (int i = 0; i < LOOKS_MAX && !named && look != GP_LOOK_REFUSED;
		i++) {
		rest();
		struct gp_wait wait;
		look = gp_blocked_look(&blocked, false, &snapshot, &wait);
		named = look == GP_LOOK_BLOCKED &&
			strcmp(wait.call, "read") == 0;
	}
	gp_blocked_close(&blocked);
	outcome->wait_named = named && snapshot.stack_size > 0;
	outcome->wait_refused = look == GP_LOOK_REFUSED;
}

static bool is_whole(
	const struct gp_tree *tree, const struct gp_tree_node *node) {
	size_t depth = 1;
	for (; node->key.caller; node = node->key.caller) {
		depth++;
	}
	return depth > 1 && node->key.function != &tree->cut;
}

static void sample_spin(struct outcome *outcome, pid_t child) {
	struct gp_running running;
	if (!gp_running_open(&running, child)) {
		outcome->sampling_error = errno;
		return;
	}
	static struct gp_tree tree;
	struct gp_unwinder *unwinder = gp_unwinder_create(child, &tree);
	int taken = 0;
	for (int i = 0; i < LOOKS_MAX && taken < GP_STACK_SAMPLES; i++) {
		rest();
		bool has_sample = gp_running_next(&running, &snapshot);
		if (has_sample) {
			taken++;
			outcome->whole_samples += is_whole(
				&tree, gp_unwind(unwinder, &snapshot, NULL));
		}
	}
}

/* Its child ends with it. */
static _Noreturn void sample_a_child(struct outcome *outcome) {
	int ends[2];
	pid_t child = pipe(ends) == 0 ? fork() : -1;
	if (child < 0) {
		_exit(1);
	}
	if (child == 0) {
		close(ends[1]);
		wait_then_spin(ends[0]);
	}
	look_at_wait(outcome, child);
	bool spins = write(ends[1], "", 1) == 1;
	if (spins) {
		sample_spin(outcome, child);
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	_exit(0);
}

/* The sampler has a process of its own, so that a crash fails only a check. */
void gp_examine_stacks(struct gp_exam *exam) {
	struct outcome *outcome = mmap(NULL, sizeof(*outcome),
		PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (outcome == MAP_FAILED) {
		return;
	}
	pid_t sampler = fork();
	if (sampler == 0) {
		sample_a_child(outcome);
	}
	if (sampler > 0) {
		waitpid(sampler, NULL, 0);
	}
	gp_exam_give(exam, GP_API_NONE, GP_MODE_PLAIN, "waiting_stacks",
		outcome->wait_named,
		outcome->wait_refused ? GP_LOOK_REFUSAL : NULL);
	int error = outcome->sampling_error;
	gp_exam_give(exam, GP_API_NONE, GP_MODE_PLAIN, "running_stacks",
		outcome->whole_samples,
		error != 0 ? gp_running_refusal(error) : NULL);
	munmap(outcome, sizeof(*outcome));
}
