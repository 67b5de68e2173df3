#include <stdio.h>
#include <string.h>

#include "counters/calls/driver_threads.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/* Mesa adds compiler threads when it needs them. */
#define SEARCH_PERIOD_NS GP_NS_PER_S

/* A thread names itself before it has run for this long. */
#define NAMING_CPU_NS GP_NS_PER_MS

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
static size_t queue_of(char *name) {
	size_t length = strlen(name);
	while (length > 0 && strchr("0123456789", name[length - 1])) {
		name[--length] = '\0';
	}
	const char *colon = strrchr(name, ':');
	size_t i = 0;
	while (i < GP_LENGTH(queues) &&
		strcmp(colon ? colon : name, queues[i].ending) != 0) {
		i++;
	}
	return i;
}

/*
 * Opening a file takes the game's next descriptor, so a name is read only when
 * its thread is new, and once more if that had hardly begun to run.
 */
static struct gp_named_thread look_at(
	const struct gp_driver_threads *threads, pid_t id) {
	const struct gp_named_thread *known = threads->named;
	const struct gp_named_thread *end = known + threads->named_count;
	while (known < end && known->id != id) {
		known++;
	}
	if (known < end && known->is_settled) {
		return *known;
	}
	bool is_settled = gp_thread_cpu_ns(id) >= NAMING_CPU_NS;
	if (known < end && !is_settled) {
		return *known;
	}
	char folder[32], name[20];
	snprintf(folder, sizeof(folder), "/proc/self/task/%d", id);
	gp_kernel_read_line(folder, "comm", name, sizeof(name));
	/* The game may be out of descriptors, for now. */
	is_settled &= name[0] != '\0';
	return (struct gp_named_thread){.id = id,
		.queue = (uint8_t)queue_of(name),
		.is_settled = is_settled};
}

static void update_named(struct gp_driver_threads *threads) {
	pid_t ids[GP_NAMED_THREADS_MAX];
	struct gp_named_thread named[GP_NAMED_THREADS_MAX];
	size_t count = gp_kernel_list_own(
		&threads->folder, "task", NULL, ids, GP_LENGTH(ids));
	for (size_t i = 0; i < count; i++) {
		named[i] = look_at(threads, ids[i]);
	}
	memcpy(threads->named, named, count * sizeof(*named));
	threads->named_count = count;
}

void gp_driver_threads_find(struct gp_driver_threads *threads) {
	int64_t now_ns = gp_now_ns();
	if (now_ns < threads->next_search_ns) {
		return;
	}
	threads->next_search_ns = now_ns + SEARCH_PERIOD_NS;
	update_named(threads);
	size_t counts[GP_DRIVER_JOBS] = {0};
	bool is_mesa = false;
	for (size_t i = 0; i < threads->named_count; i++) {
		struct gp_named_thread thread = threads->named[i];
		if (thread.queue == GP_LENGTH(queues)) {
			continue;
		}
		is_mesa = true;
		enum gp_driver_job job = queues[thread.queue].job;
		if (job < GP_DRIVER_JOBS &&
			counts[job] < GP_DRIVER_THREADS_MAX) {
			threads->ids[job][counts[job]++] = thread.id;
		}
	}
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
