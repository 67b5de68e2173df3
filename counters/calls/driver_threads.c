#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/calls/driver_threads.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/* Mesa adds compiler threads when it needs them. */
#define SEARCH_PERIOD_NS GP_NS_PER_S

/*
 * Mesa names a queue's threads "program:queue" and a number. Queues that work
 * ahead at low priority are left out, since nothing waits for them.
 */
static const struct {
	char ending[16];
	enum gp_driver_job
		job; /* GP_DRIVER_JOBS only shows that this is Mesa */
} queues[] = {
	{":gl", GP_DRIVER_COMMANDS}, /* glthread */
	{":gdrv", GP_DRIVER_COMMANDS}, /* Gallium's threaded context */
	{":cs", GP_DRIVER_COMMANDS}, /* amdgpu's submits */
	{":zfq", GP_DRIVER_COMMANDS}, /* Zink's */
	{":sh", GP_DRIVER_COMPILES}, /* radeonsi and iris */
	{":ir3q", GP_DRIVER_COMPILES}, /* freedreno */
	{":zcfq", GP_DRIVER_COMPILES}, /* Zink */
	/* DXVK is to a Direct3D program what a threaded driver is. */
	{"dxvk-cs", GP_DRIVER_COMMANDS},
	{"dxvk-shader-h", GP_DRIVER_COMPILES},
	{"llvmpipe-", GP_DRIVER_JOBS},
};

/* The queue's place in the table, or the table's length. */
static size_t queue_of(pid_t id) {
	char path[48], name[17];
	snprintf(path, sizeof(path), "/proc/self/task/%d/comm", id);
	int file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0) {
		return GP_LENGTH(queues);
	}
	ssize_t length = read(file, name, sizeof(name) - 1);
	close(file);
	while (length > 0 && strchr("0123456789\n", name[length - 1])) {
		length--;
	}
	name[length > 0 ? length : 0] = '\0';
	const char *colon = strrchr(name, ':');
	size_t i = 0;
	while (i < GP_LENGTH(queues) &&
		strcmp(colon ? colon : name, queues[i].ending) != 0) {
		i++;
	}
	return i;
}

void gp_driver_threads_find(struct gp_driver_threads *threads) {
	int64_t now_ns = gp_now_ns();
	if (now_ns < threads->next_search_ns) {
		return;
	}
	threads->next_search_ns = now_ns + SEARCH_PERIOD_NS;
	DIR *tasks = opendir("/proc/self/task");
	if (!tasks) {
		return;
	}
	size_t counts[GP_DRIVER_JOBS] = {0};
	bool is_mesa = false;
	for (struct dirent *task = readdir(tasks); task;
		task = readdir(tasks)) {
		pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
		size_t queue = id > 0 ? queue_of(id) : GP_LENGTH(queues);
		if (queue == GP_LENGTH(queues)) {
			continue;
		}
		is_mesa = true;
		enum gp_driver_job job = queues[queue].job;
		if (job < GP_DRIVER_JOBS &&
			counts[job] < GP_DRIVER_THREADS_MAX) {
			threads->ids[job][counts[job]++] = id;
		}
	}
	closedir(tasks);
	for (enum gp_driver_job job = 0; job < GP_DRIVER_JOBS; job++) {
		threads->counts[job] = counts[job];
	}
	threads->is_mesa = is_mesa;
}

int64_t gp_driver_threads_read(const struct gp_driver_threads *threads,
	enum gp_driver_job job, struct gp_driver_clocks *clocks) {
	int64_t used_ns = 0;
	size_t count = threads->counts[job];
	for (size_t i = 0; i < count; i++) {
		pid_t id = threads->ids[job][i];
		int64_t cpu_ns = gp_thread_cpu_ns(id);
		if (id == clocks->ids[i] && cpu_ns > clocks->cpu_ns[i]) {
			used_ns += cpu_ns - clocks->cpu_ns[i];
		}
		clocks->ids[i] = cpu_ns >= 0 ? id : 0;
		clocks->cpu_ns[i] = cpu_ns;
	}
	return used_ns;
}
