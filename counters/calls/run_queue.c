#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "counters/calls/run_queue.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

static void open_schedstat(struct gp_run_queue_line *line, pid_t thread) {
	char path[48];
	snprintf(path, sizeof(path), "/proc/self/task/%d/schedstat", thread);
	gp_fd_close(&line->file);
	gp_fd_adopt(&line->file, open(path, O_RDONLY | O_CLOEXEC));
	line->open_thread = thread;
}

/* The file has three numbers: time on a core, time waiting, and turns. */
static int64_t read_waited_ns(struct gp_run_queue_line *line, pid_t thread) {
	if (line->open_thread != thread ||
		(line->file.open && !gp_fd_is_intact(&line->file))) {
		open_schedstat(line, thread);
	}
	char text[72];
	ssize_t size = pread(line->file.number, text, sizeof(text) - 1, 0);
	text[size > 0 ? size : 0] = '\0';
	const char *second = strchr(text, ' ');
	/* A kernel that keeps no such figures may answer "0 0 0". */
	if (!second || text[0] == '0') {
		return -1;
	}
	/* strtoll would double the cost of a reading. */
	int64_t waited_ns = 0;
	for (const char *digit = second + 1; *digit >= '0'; digit++) {
		waited_ns = waited_ns * 10 + (*digit - '0');
	}
	return waited_ns;
}

static int64_t answer(struct gp_worker *worker, bool woken) {
	struct gp_run_queue_reader *reader =
		GP_CONTAINER_OF(worker, struct gp_run_queue_reader, worker);
	if (!woken) {
		/* Under this policy it never takes the game's core from it. */
		sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
	}
	for (size_t i = 0; i < reader->lines_used; i++) {
		struct gp_run_queue_line *line = &reader->lines[i];
		pid_t asked = line->asked;
		if (asked != 0) {
			line->answer.waited_ns = read_waited_ns(line, asked);
			line->answer.read_ns = gp_now_ns();
			line->asked = 0;
		}
	}
	gp_driver_threads_find(&reader->driver_threads);
	return GP_UNTIL_WOKEN;
}

struct gp_run_queue_line *gp_run_queue_claim(
	struct gp_run_queue_reader *reader) {
	bool started =
		gp_worker_start(&reader->worker, "gpuprof-sched", answer);
	for (size_t i = 0; started && i < GP_LENGTH(reader->lines); i++) {
		if (!atomic_exchange(&reader->lines[i].claimed, true)) {
			reader->lines_used += i == reader->lines_used;
			return &reader->lines[i];
		}
	}
	return NULL;
}

void gp_run_queue_release(struct gp_run_queue_line *line) {
	line->claimed = false;
}

void gp_run_queue_ask(struct gp_run_queue_reader *reader,
	struct gp_run_queue_line *line, pid_t thread) {
	line->asked = thread;
	gp_wakeup_send(&reader->worker.wakeup);
}
