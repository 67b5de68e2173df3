#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "cli/stacks/running.h"

/* Room for 64 samples, if the limit on locked memory allows that much. */
#define RING_BYTES (4 << 20)
#define LEAST_RING_BYTES (128 << 10)

/* Where a sample has each register. DWARF's numbers index `places`. */
struct layout {
	uint8_t sp, pc, count;
	uint8_t places[32];
};

#if defined(__x86_64__)
/* ax, bx, cx, dx, si, di, bp, sp and ip, then r8 to r15. */
#define REGISTER_MASK 0xff01ffULL
#elif defined(__i386__)
#define REGISTER_MASK 0x1ffULL
#elif defined(__aarch64__)
#define REGISTER_MASK 0x1ffffffffULL
#else
#define REGISTER_MASK 0xffffULL
#endif
#define REGISTER_COUNT __builtin_popcountll(REGISTER_MASK)

static const struct layout layouts[] = {
#if defined(__x86_64__) || defined(__i386__)
	[PERF_SAMPLE_REGS_ABI_32] = {7, 8, 8, {0, 2, 3, 1, 7, 6, 4, 5}},
	[PERF_SAMPLE_REGS_ABI_64] = {7, 8, 16,
		{0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16}},
#else
	[PERF_SAMPLE_REGS_ABI_32] = {13, 15, 15,
		{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}},
	[PERF_SAMPLE_REGS_ABI_64] = {31, 32, 32,
		{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17,
			18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
			31}},
#endif
};

static int open_event(pid_t thread, bool in_kernel) {
	struct perf_event_attr event = {
		.size = sizeof(event),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = GP_RUNNING_PERIOD_US * UINT64_C(1000),
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER |
			PERF_SAMPLE_STACK_USER,
		.sample_regs_user = REGISTER_MASK,
		.sample_stack_user = GP_STACK_BYTES,
		.exclude_kernel = !in_kernel,
		.exclude_hv = true,
		.mmap = true,
		.use_clockid = true,
		.clockid = CLOCK_MONOTONIC,
	};
	return (int)syscall(SYS_perf_event_open, &event, thread, -1, -1,
		PERF_FLAG_FD_CLOEXEC);
}

static size_t mapped_bytes(const struct gp_running *running) {
	return running->ring_bytes + (size_t)sysconf(_SC_PAGESIZE);
}

bool gp_running_open(struct gp_running *running, pid_t thread) {
	/* Most users may not sample the time that it spends in the kernel. */
	int fd = open_event(thread, true);
	*running = (struct gp_running){
		.fd = fd >= 0 ? fd : open_event(thread, false)};
	if (running->fd < 0) {
		return false;
	}
	for (running->ring_bytes = RING_BYTES;
		running->ring_bytes >= LEAST_RING_BYTES;
		running->ring_bytes /= 2) {
		void *ring = mmap(NULL, mapped_bytes(running),
			PROT_READ | PROT_WRITE, MAP_SHARED, running->fd, 0);
		if (ring != MAP_FAILED) {
			running->ring = ring;
			return true;
		}
	}
	close(running->fd);
	errno = ENOMEM;
	return false;
}

void gp_running_close(struct gp_running *running) {
	if (running->ring) {
		munmap(running->ring, mapped_bytes(running));
		close(running->fd);
		running->ring = NULL;
	}
}

/* Returns the position after those bytes. */
static uint64_t copy_out(const struct gp_running *running, uint64_t position,
	void *out, size_t size) {
	const uint8_t *data =
		(const uint8_t *)running->ring + running->ring->data_offset;
	size_t start = (size_t)(position % running->ring_bytes);
	size_t room = running->ring_bytes - start;
	size_t first = size < room ? size : room;
	memcpy(mempcpy(out, data + start, first), data, size - first);
	return position + size;
}

static bool read_sample(const struct gp_running *running, uint64_t position,
	struct gp_snapshot *snapshot) {
	uint64_t abi, values[64], size, used;
	position = copy_out(running, position, &snapshot->ns, sizeof(int64_t));
	position = copy_out(running, position, &abi, sizeof(abi));
	if (abi != PERF_SAMPLE_REGS_ABI_32 && abi != PERF_SAMPLE_REGS_ABI_64) {
		return false;
	}
	position = copy_out(
		running, position, values, REGISTER_COUNT * sizeof(uint64_t));
	const struct layout *layout = &layouts[abi];
	for (unsigned i = 0; i < layout->count; i++) {
		snapshot->registers[i] = values[layout->places[i]];
	}
	snapshot->register_count = layout->count;
	snapshot->sp = values[layout->sp];
	snapshot->pc = values[layout->pc];
	position = copy_out(running, position, &size, sizeof(size));
	copy_out(running, position + size, &used, sizeof(used));
	snapshot->stack_size = size > 0 ? (size_t)used : 0;
	copy_out(running, position, snapshot->stack, snapshot->stack_size);
	return true;
}

/* Generated code is in memory that the kernel names "//anon". */
static bool maps_file(const struct gp_running *running, uint64_t position) {
	char name[2];
	copy_out(running, position + 4 * sizeof(uint64_t), name, sizeof(name));
	return name[0] == '/' && name[1] != '/';
}

bool gp_running_next(struct gp_running *running, struct gp_snapshot *snapshot) {
	struct perf_event_mmap_page *ring = running->ring;
	bool found = false;
	while (ring && !found &&
		ring->data_tail !=
			__atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE)) {
		struct perf_event_header header;
		uint64_t body = copy_out(
			running, ring->data_tail, &header, sizeof(header));
		if (header.type == PERF_RECORD_SAMPLE) {
			found = read_sample(running, body, snapshot);
		} else if (header.type == PERF_RECORD_MMAP) {
			running->mapped_code |= maps_file(running, body);
		}
		__atomic_store_n(&ring->data_tail,
			ring->data_tail + header.size, __ATOMIC_RELEASE);
	}
	return found;
}
