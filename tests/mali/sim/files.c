/*
 * Which descriptors are ours. Each is a real descriptor (/dev/null for the
 * device, an eventfd for a reader), so fstat, poll and epoll need no hook.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/mali/sim/sim.h"

#define MAX_FD 65536
#define MARK 61

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct file *_Atomic table[MAX_FD];

void sim_lock(void) {
	pthread_mutex_lock(&lock);
}

void sim_unlock(void) {
	pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void survive_fork(void) {
	pthread_atfork(sim_lock, sim_unlock, sim_unlock);
}

/*
 * A descriptor can be closed behind our back (close_range, fclose) and its
 * number reused. An unused F_SETSIG value tells our open files from others.
 */
static bool fd_mark(int fd) {
	return !REAL(fcntl)(fd, F_SETSIG, MARK);
}

static bool fd_is_marked(int fd) {
	int saved = errno;
	bool marked = REAL(fcntl)(fd, F_GETSIG) == MARK;

	errno = saved;
	return marked;
}

static bool in_table(int fd) {
	return fd >= 0 && fd < MAX_FD && table[fd];
}

static void unref(struct file *f) {
	if (!f || --f->refs) {
		return;
	}
	if (f->ring) {
		ring_free(f);
	}
	free(f);
}

static void table_set(int fd, struct file *f) {
	struct file *old = table[fd];

	if (f) {
		f->refs++;
	}
	table[fd] = f;
	unref(old);
}

/* Takes over @fd, the result of a call that may have failed. */
int file_install(int fd, enum file_kind kind, struct file **out) {
	struct file *f;

	if (fd < 0) {
		return -errno;
	}
	f = fd < MAX_FD && fd_mark(fd) ? calloc(1, sizeof(*f)) : NULL;
	if (!f) {
		REAL(close)(fd);
		return -EMFILE;
	}
	f->kind = kind;
	f->owner = getpid();
	table_set(fd, f);
	*out = f;
	return fd;
}

/* Returns our file with the lock held, or NULL with no lock taken. */
struct file *file_get(int fd) {
	struct file *f;

	if (!in_table(fd) || !fd_is_marked(fd)) {
		return NULL;
	}
	sim_lock();
	f = table[fd];
	if (f) {
		f->refs++;
	} else {
		sim_unlock();
	}
	return f;
}

bool file_is_at(const struct file *f, int fd) {
	return table[fd] == f;
}

void file_put(struct file *f) {
	unref(f);
	sim_unlock();
}

void file_forget(int fd) {
	struct file *f = file_get(fd);

	if (!f) {
		return;
	}
	/* A vfork child shares the table with its parent but not the
	 * descriptors. */
	if (f->owner == getpid()) {
		table_set(fd, NULL);
	}
	file_put(f);
}

void file_dup(int oldfd, int newfd) {
	struct file *f = newfd >= 0 && newfd < MAX_FD ? file_get(oldfd) : NULL;

	if (!f) {
		return;
	}
	table_set(newfd, f);
	file_put(f);
}
