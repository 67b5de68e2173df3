/* What both readers share: the sample ring, readiness and dump faults. */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "tests/mali/sim/sim.h"

static uint64_t dumps; /* manual dumps asked for by this process */

uint64_t now_ns(void) {
	struct timespec ts;

	clock_gettime(CLOCK_MONOTONIC_RAW, &ts);
	return ts.tv_sec * 1000000000ULL + ts.tv_nsec;
}

static size_t page_align(size_t size) {
	size_t page = sysconf(_SC_PAGESIZE);

	return (size + page - 1) / page * page;
}

static uint64_t inode_of(int fd) {
	struct stat64 st;

	return fstat64(fd, &st) ? 0 : st.st_ino;
}

/* Returns the descriptor of a new reader. */
int ring_open(enum file_kind kind, uint32_t slots, uint32_t slot_size,
	struct file **out) {
	size_t size = page_align(slots * slot_size);
	void *ring = MAP_FAILED;
	int memfd, fd = -ENOMEM;

	if (slots > config()->max_slots) {
		return -ENOMEM;
	}
	memfd = memfd_create("malisim", MFD_CLOEXEC);
	if (memfd < 0) {
		return -errno;
	}
	if (!ftruncate(memfd, size)) {
		ring = REAL(mmap64)(NULL, size, PROT_READ | PROT_WRITE,
			MAP_SHARED, memfd, 0);
	}
	if (ring != MAP_FAILED) {
		fd = file_install(eventfd(0, EFD_CLOEXEC), kind, out);
	}
	if (fd < 0) {
		if (ring != MAP_FAILED) {
			munmap(ring, size);
		}
		REAL(close)(memfd);
		return fd;
	}
	(*out)->memfd = memfd;
	(*out)->memfd_inode = inode_of(memfd);
	(*out)->ring = ring;
	(*out)->slots = slots;
	(*out)->slot_size = slot_size;
	return fd;
}

void ring_free(struct file *f) {
	int saved = errno;

	munmap(f->ring, f->slots * f->slot_size);
	/* The program may have closed our memfd and reused its number. */
	if (inode_of(f->memfd) == f->memfd_inode) {
		syscall(SYS_close, f->memfd);
	}
	errno = saved;
}

uint8_t *ring_slot(const struct file *f, uint64_t seq) {
	return f->ring + seq % f->slots * f->slot_size;
}

/*
 * Makes @fd readable exactly while a sample waits to be fetched. Raw system
 * calls, because a thread must not be cancelled while it holds the lock.
 */
void ring_signal(const struct file *f, int fd) {
	struct pollfd pfd = {.fd = fd, .events = POLLIN};
	struct timespec no_wait = {0};
	bool waiting = f->written - f->late != f->fetched;
	uint64_t count = 1;

	/* Another thread may have closed @fd during a slow dump. */
	if (!file_is_at(f, fd)) {
		return;
	}
	while (syscall(SYS_ppoll, &pfd, 1, &no_wait, NULL, 0) < 0 &&
		errno == EINTR) {
		;
	}
	if (waiting != !!(pfd.revents & POLLIN)) {
		syscall(waiting ? SYS_write : SYS_read, fd, &count,
			sizeof(count));
	}
}

/* Before r32p1, the last page of a mapping must lie inside the buffers too. */
static size_t mappable(const struct file *f) {
	size_t size = f->slots * f->slot_size;
	bool old = !is_csf() && (gpu()->major < 11 || gpu()->minor < 31);

	return old && f->kind == FILE_VINSTR ? size : page_align(size);
}

/* The driver's pages stay live even in a private mapping, so always share. */
int ring_mmap(const struct file *f, void **addr, size_t len, int prot,
	int flags, uint64_t offset) {
	if (!f->ring || offset || page_align(len) > mappable(f)) {
		return -EINVAL;
	}
	if (prot & PROT_WRITE && flags & MAP_SHARED) {
		return -EACCES;
	}
	*addr = REAL(mmap64)(*addr, len, prot, MAP_SHARED | (flags & MAP_FIXED),
		f->memfd, 0);
	return *addr == MAP_FAILED ? -errno : 0;
}

bool dump_is_silent(void) {
	return config()->silent_from && dumps >= config()->silent_from;
}

/* Spends the dump's latency with the lock dropped, then decides how it ends. */
enum dump_fate dump_begin(struct file *f) {
	const struct config *cfg = config();

	if (cfg->dump_us) {
		struct timespec left = {
			cfg->dump_us / 1000000, cfg->dump_us % 1000000 * 1000};

		sim_unlock();
		while (nanosleep(&left, &left) && errno == EINTR) {
			;
		}
		sim_lock();
	}
	if (++dumps == cfg->hang_at) {
		sim_unlock();
		for (;;) {
			pause();
		}
	}
	f->lost |= dumps == cfg->lost_at;
	f->dead |= dumps == cfg->dead_at;
	if (f->lost || dump_is_silent()) {
		return DUMP_SILENT;
	}
	if (f->dead || dumps == cfg->error_at) {
		return DUMP_ERROR;
	}
	if (dumps == cfg->again_at) {
		return DUMP_DURING_RESET;
	}
	work_take();
	if (dumps == cfg->reset_at) {
		work_take();
		return DUMP_AFTER_RESET;
	}
	if (dumps == cfg->overflow_at) {
		return DUMP_OVERFLOW;
	}
	return dumps == cfg->late_at ? DUMP_LATE : DUMP_OK;
}

void trace_enabled(const char *reader, const struct file *f) {
	if (!config()->trace) {
		return;
	}
	dprintf(STDOUT_FILENO, "%s", reader);
	for (enum block type = BLK_FE; type <= BLK_CORE; type++) {
		dprintf(STDOUT_FILENO, " %" PRIx64 ":%" PRIx64,
			f->enabled[type][1], f->enabled[type][0]);
	}
	dprintf(STDOUT_FILENO, "\n");
}

/* One block as @f may see it: four header words, then the enabled counters. */
void block_read(const struct file *f, enum block type, uint32_t instance,
	uint64_t *values) {
	memset(values, 0, block_values() * sizeof(*values));
	for (uint32_t i = 0; i < block_values(); i++) {
		if (!(f->enabled[type][i / 64] >> i % 64 & 1)) {
			continue;
		}
		values[2] |= 1U << i / 4;
		if (i >= 4) {
			values[i] = counter_value(type, instance, i);
		}
	}
}
