#include <criterion/criterion.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "counters/util/thread.h"

static struct gp_wakeup wakeup;
static atomic_bool was_woken, has_returned;

static void wait_once(struct gp_thread *thread) {
	was_woken = gp_wakeup_wait(&wakeup, 3600 * GP_NS_PER_S);
	has_returned = true;
}

/* A sender that was held up wakes the wait after the one that it meant. */
Test(wakeup, a_late_wake_is_not_taken_for_a_timeout) {
	struct gp_thread waiter;
	cr_assert(gp_thread_start(&waiter, "waiter", wait_once));
	for (long wakes = 0; wakes < 2 && !has_returned;) {
		gp_sleep_ns(GP_NS_PER_MS);
		wakes += syscall(
			SYS_futex, &wakeup.state, FUTEX_WAKE_PRIVATE, 1);
	}
	gp_wakeup_send(&wakeup);
	pthread_join(waiter.id, NULL);
	cr_expect(was_woken);
}
