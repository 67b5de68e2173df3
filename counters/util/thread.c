#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "counters/util/thread.h"

enum wakeup_state {
	WAKEUP_NONE,
	WAKEUP_SENT,
	WAKEUP_AWAITED,
};

static atomic_uint running;

static void *run_thread(void *argument) {
	struct gp_thread *thread = argument;
	running++;
	thread->run(thread);
	running--;
	return NULL;
}

bool gp_thread_start(struct gp_thread *thread, const char *name,
	void (*run)(struct gp_thread *thread)) {
	sigset_t all, old_mask;
	sigfillset(&all);
	thread->run = run;

	pthread_sigmask(SIG_SETMASK, &all, &old_mask);
	int error = pthread_create(&thread->id, NULL, run_thread, thread);
	pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
	if (error == 0) {
		pthread_setname_np(thread->id, name);
	}
	return error == 0;
}

bool gp_thread_join(struct gp_thread *thread, int64_t deadline_ns) {
	struct timespec until = gp_timespec(
		gp_clock_ns(CLOCK_REALTIME) + deadline_ns - gp_now_ns());
	return pthread_timedjoin_np(thread->id, NULL, &until) == 0;
}

unsigned gp_threads_running(void) {
	return running;
}

void gp_threads_forget(void) {
	running = 0;
}

void gp_wakeup_send(struct gp_wakeup *wakeup) {
	if (atomic_exchange(&wakeup->state, WAKEUP_SENT) == WAKEUP_AWAITED) {
		syscall(SYS_futex, &wakeup->state, FUTEX_WAKE_PRIVATE, 1);
	}
}

bool gp_wakeup_wait(struct gp_wakeup *wakeup, int64_t timeout_ns) {
	uint32_t none = WAKEUP_NONE;
	if (timeout_ns > 0 &&
		atomic_compare_exchange_strong(
			&wakeup->state, &none, WAKEUP_AWAITED)) {
		/* SYS_futex takes longs, whatever the width of time_t. */
		long timeout[2] = {(long)(timeout_ns / GP_NS_PER_S),
			(long)(timeout_ns % GP_NS_PER_S)};
		/* A wake may be left over from a send that was taken already.
		 */
		long failure;
		do {
			failure = syscall(SYS_futex, &wakeup->state,
				FUTEX_WAIT_PRIVATE, WAKEUP_AWAITED, timeout);
		} while (!failure && wakeup->state == WAKEUP_AWAITED);
	}
	return atomic_exchange(&wakeup->state, WAKEUP_NONE) == WAKEUP_SENT;
}

static void run_worker(struct gp_thread *thread) {
	struct gp_worker *worker =
		GP_CONTAINER_OF(thread, struct gp_worker, thread);
	int64_t timeout_ns = worker->work(worker, false);
	while (timeout_ns >= 0) {
		bool woken = gp_wakeup_wait(&worker->wakeup, timeout_ns);
		timeout_ns = worker->work(worker, woken);
	}
}

bool gp_worker_start(struct gp_worker *worker, const char *name,
	int64_t (*work)(struct gp_worker *worker, bool woken)) {
	if (!worker->started) {
		worker->work = work;
		worker->started =
			gp_thread_start(&worker->thread, name, run_worker);
	}
	return worker->started;
}
