/* The libc entry points. Whatever is not the GPU's goes straight on. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/mali/sim/sim.h"

#define DRM_CLASS "/sys/class/drm"
#define STAND_IN "/dev/null"

#define VA_ARG(last, type) \
	({ \
		va_list ap_; \
		va_start(ap_, last); \
		type arg_ = va_arg(ap_, type); \
		va_end(ap_); \
		arg_; \
	})

#define OPEN_MODE(flags) \
	((flags) & O_CREAT || ((flags) & O_TMPFILE) == O_TMPFILE \
			? VA_ARG(flags, int) \
			: 0)

static int result(int ret) {
	if (ret >= 0) {
		return ret;
	}
	errno = -ret;
	return -1;
}

/* libc declares paths non-null; volatile keeps the test all the same. */
static bool is_device(const char *volatile path) {
	return path &&
		!strcmp(path, is_drm() ? "/dev/dri/renderD128" : "/dev/mali0");
}

/* With an open driver, /sys/class/drm is that driver's folder in sysfs/. */
static const char *redirect(const char *volatile path, char moved[PATH_MAX]) {
	if (!is_drm() || !path ||
		strncmp(path, DRM_CLASS, strlen(DRM_CLASS)) != 0) {
		return path;
	}
	snprintf(moved, PATH_MAX, "%s/%s%s", SYSFS_DIR,
		strchr(gpu()->name, '-') + 1, path + strlen(DRM_CLASS));
	return moved;
}

EXPORT DIR *opendir(const char *path) {
	char moved[PATH_MAX];

	return REAL(opendir)(redirect(path, moved));
}

static int device_open(int flags) {
	struct file *f;
	int fd;

	if (config()->open_errno) {
		return result(-config()->open_errno);
	}
	fd = REAL(open)(STAND_IN, flags & (O_ACCMODE | O_CLOEXEC | O_NONBLOCK));
	if (fd < 0) {
		return fd;
	}
	if (config()->trace && is_drm() && (flags & O_ACCMODE) != O_WRONLY) {
		dprintf(STDOUT_FILENO, "opened readable\n");
	}
	sim_lock();
	fd = file_install(fd, FILE_DEVICE, &f);
	sim_unlock();
	return result(fd);
}

#define HOOK_OPEN(fn, params, ...) \
	EXPORT int fn params; \
	int fn params { \
		char moved[PATH_MAX]; \
		path = redirect(path, moved); \
		return is_device(path) ? device_open(flags) \
				       : REAL(fn)(__VA_ARGS__); \
	}

HOOK_OPEN(
	open, (const char *path, int flags, ...), path, flags, OPEN_MODE(flags))
HOOK_OPEN(open64, (const char *path, int flags, ...), path, flags,
	OPEN_MODE(flags))
HOOK_OPEN(openat, (int dir, const char *path, int flags, ...), dir, path, flags,
	OPEN_MODE(flags))
HOOK_OPEN(openat64, (int dir, const char *path, int flags, ...), dir, path,
	flags, OPEN_MODE(flags))
HOOK_OPEN(__open_2, (const char *path, int flags), path, flags)
HOOK_OPEN(__open64_2, (const char *path, int flags), path, flags)
HOOK_OPEN(__openat_2, (int dir, const char *path, int flags), dir, path, flags)
HOOK_OPEN(
	__openat64_2, (int dir, const char *path, int flags), dir, path, flags)

/* Calls that only look at the node; @want is the access they ask about. */
#define HOOK_PATH(fn, want, params, ...) \
	EXPORT int fn params { \
		if (is_device(path)) { \
			int err = config()->open_errno; \
\
			if (err == ENOENT || (err && (want))) \
				return result(-err); \
			path = STAND_IN; \
		} \
		return REAL(fn)(__VA_ARGS__); \
	}

HOOK_PATH(access, mode, (const char *path, int mode), path, mode)
HOOK_PATH(faccessat, mode, (int dir, const char *path, int mode, int fl), dir,
	path, mode, fl)
HOOK_PATH(stat, 0, (const char *path, struct stat *st), path, st)
HOOK_PATH(lstat, 0, (const char *path, struct stat *st), path, st)
HOOK_PATH(stat64, 0, (const char *path, struct stat64 *st), path, st)
HOOK_PATH(lstat64, 0, (const char *path, struct stat64 *st), path, st)
HOOK_PATH(fstatat, 0, (int dir, const char *path, struct stat *st, int fl), dir,
	path, st, fl)
HOOK_PATH(fstatat64, 0, (int dir, const char *path, struct stat64 *st, int fl),
	dir, path, st, fl)
HOOK_PATH(statx, 0,
	(int dir, const char *path, int fl, unsigned int mask,
		struct statx *st),
	dir, path, fl, mask, st)

EXPORT int ioctl(int fd, unsigned long cmd, ...) {
	void *arg = VA_ARG(cmd, void *);
	/* The kernel answers FIOCLEX, FIONBIO and their like for any file. */
	struct file *f = _IOC_TYPE(cmd) == 'T' ? NULL : file_get(fd);
	int ret;

	if (!f) {
		return REAL(ioctl)(fd, cmd, arg);
	}
	if (f->kind == FILE_DEVICE) {
		ret = device_ioctl(f, cmd, arg);
	} else {
		ret = (f->kind == FILE_VINSTR ? vinstr_ioctl : kinstr_ioctl)(
			f, cmd, arg);
		ring_signal(f, fd);
	}
	file_put(f);
	return result(ret);
}

#define HOOK_MMAP(fn, off_type) \
	EXPORT void *fn(void *addr, size_t len, int prot, int flags, int fd, \
		off_type offset) { \
		struct file *f = flags & MAP_ANONYMOUS ? NULL : file_get(fd); \
		int ret; \
\
		if (!f) \
			return REAL(fn)(addr, len, prot, flags, fd, offset); \
		ret = ring_mmap(f, &addr, len, prot, flags, offset); \
		file_put(f); \
		return result(ret) ? MAP_FAILED : addr; \
	}

HOOK_MMAP(mmap, off_t)
HOOK_MMAP(mmap64, off64_t)

/* A reader cannot be read, and the device never has a job event to report. */
EXPORT ssize_t read(int fd, void *buf, size_t len) {
	struct file *f = file_get(fd);
	int err;

	if (!f) {
		return REAL(read)(fd, buf, len);
	}
	err = f->kind == FILE_DEVICE ? EAGAIN : EINVAL;
	file_put(f);
	return result(-err);
}

EXPORT int close(int fd) {
	file_forget(fd);
	return REAL(close)(fd);
}

static int duplicated(int oldfd, int newfd) {
	file_dup(oldfd, newfd);
	return newfd;
}

EXPORT int dup(int fd) {
	return duplicated(fd, REAL(dup)(fd));
}

EXPORT int dup2(int fd, int newfd) {
	return duplicated(fd, REAL(dup2)(fd, newfd));
}

EXPORT int dup3(int fd, int newfd, int flags) {
	return duplicated(fd, REAL(dup3)(fd, newfd, flags));
}

#define HOOK_FCNTL(fn) \
	EXPORT int fn(int fd, int cmd, ...) { \
		int ret = REAL(fn)(fd, cmd, VA_ARG(cmd, void *)); \
\
		return cmd == F_DUPFD || cmd == F_DUPFD_CLOEXEC \
			? duplicated(fd, ret) \
			: ret; \
	}

HOOK_FCNTL(fcntl)
HOOK_FCNTL(fcntl64)
