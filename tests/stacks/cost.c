/*
 * stack-cost SLEEP_MS: a game for scripts/bench, under 'gpuprof run'. A frame
 * reads the clock for 8 ms, 20 KB deep in its stack, and then sleeps. It prints
 * the percentage of that time that went in short gaps between two readings,
 * which are interrupts, and the percentage of a core that its parent used.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "counters/util/clock.h"

#define WARM_FRAMES 60
#define FRAMES 400
#define FRAME_NS (8 * GP_NS_PER_MS)
#define DEPTH 30

/* A longer gap is another program's turn on the core. */
#define LEAST_GAP_NS 1000
#define MOST_GAP_NS 200000

void glXSwapBuffers(void *display, unsigned long window);

static int64_t run_ns, gap_ns;

/* NOLINTNEXTLINE(misc-no-recursion): it is what makes the stack deep */
__attribute__((noinline)) static void work(int depth) {
	volatile char room[20000 / DEPTH];
	room[0] = 0;
	if (depth > 0) {
		work(depth - 1);
		room[1] = room[0];
		return;
	}
	for (int64_t until_ns = run_ns + FRAME_NS, last_ns = gp_now_ns();
		run_ns < until_ns;) {
		int64_t ns = gp_now_ns() - last_ns;
		last_ns += ns;
		run_ns += ns < MOST_GAP_NS ? ns : 0;
		gap_ns += ns > LEAST_GAP_NS && ns < MOST_GAP_NS ? ns : 0;
	}
}

int main(int argc, char *argv[]) {
	clockid_t parent;
	if (argc != 2 || clock_getcpuclockid(getppid(), &parent) != 0) {
		fputs("usage: gpuprof run stack-cost SLEEP_MS\n", stderr);
		return 2;
	}
	int64_t started_ns = 0, parent_ns = 0;
	for (int frame = -WARM_FRAMES; frame < FRAMES; frame++) {
		if (frame == 0) {
			run_ns = gap_ns = 0;
			started_ns = gp_now_ns();
			parent_ns = gp_clock_ns(parent);
		}
		work(DEPTH);
		gp_sleep_ns(atoi(argv[1]) * GP_NS_PER_MS);
		glXSwapBuffers(argv, 1);
	}
	printf("%.3f %.3f\n", 100 * (double)gap_ns / (double)run_ns,
		100 * (double)(gp_clock_ns(parent) - parent_ns) /
			(double)(gp_now_ns() - started_ns));
	return 0;
}
