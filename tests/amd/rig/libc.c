/*
 * The libc calls through which a program finds and uses the device.
 *
 * Paths of the device are redirected into the tree that make-tree made. An open
 * device node is a pipe with a telltale mode: it can be polled and read for
 * page-flip events, and is still recognised after dup(), exec() or a trip
 * through a socket.
 *
 * Nothing here calls dlsym(), which the library under test may have hooked:
 * calls go on as system calls or through libc's second names for them.
 */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "tests/amd/rig/rig.h"

#pragma GCC visibility push(default)

/* A second name for a function, such as its large-file twin. */
#define ALIAS(name, target) \
	__asm__(".globl " #name "\n.set " #name ", " #target)

#define DRM_MAJOR 226
#define FDINFO_NAME "amdrig-fdinfo-"
#define PCI_DIR "/sys/devices/pci0000:00/0000:03:00.0"

FILE *_IO_fopen(const char *path, const char *mode);

static const struct node {
	const char *path;
	unsigned int minor;
	mode_t mark;
} nodes[] = {
	{"/dev/dri/card0", 0, S_ISVTX | 0601},
	{"/dev/dri/renderD128", 128, S_ISVTX | 0602},
};

static const char *after(const char *s, const char *prefix) {
	size_t n = strlen(prefix);

	return s && !strncmp(s, prefix, n) ? s + n : NULL;
}

static const char *redirect(const char *path, char buf[PATH_MAX]) {
	static const char *const ours[] = {
		"/dev/dri",
		"/sys/dev/char/226:",
		"/sys/class/drm",
		PCI_DIR,
	};

	for (size_t i = 0; i < GP_LENGTH(ours); i++) {
		if (after(path, ours[i]) && getenv("AMDRIG_ROOT")) {
			snprintf(buf, PATH_MAX, "%s%s", getenv("AMDRIG_ROOT"),
				path);
			return buf;
		}
	}
	return path;
}

static const struct node *node_by_path(const char *path) {
	for (size_t i = 0; path && i < GP_LENGTH(nodes); i++) {
		if (!strcmp(path, nodes[i].path)) {
			return &nodes[i];
		}
	}
	return NULL;
}

static const struct node *node_by_mode(mode_t mode) {
	for (size_t i = 0; i < GP_LENGTH(nodes); i++) {
		if (mode == (S_IFIFO | nodes[i].mark)) {
			return &nodes[i];
		}
	}
	return NULL;
}

static const struct node *node_by_fd(int fd, struct stat *st) {
	return syscall(SYS_fstat, fd, st) ? NULL : node_by_mode(st->st_mode);
}

/* The node that /proc/self/DIR/N stands for, if any. */
static const struct node *node_by_proc(
	const char *path, const char *dir, struct stat *st) {
	const char *rest = after(path, "/proc/self/");
	char own[32];

	if (!rest && after(path, "/proc/")) {
		snprintf(own, sizeof(own), "/proc/%d/", getpid());
		rest = after(path, own);
	}
	rest = after(rest, dir);
	return rest && *rest >= '0' && *rest <= '9' ? node_by_fd(atoi(rest), st)
						    : NULL;
}

static int open_node(const struct node *node, int flags) {
	char path[32];
	int ends[2], fd;

	if (pipe2(ends, O_CLOEXEC)) {
		return -1;
	}
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	fd = syscall(SYS_openat, AT_FDCWD, path,
		((flags & O_ACCMODE) == O_WRONLY ? O_WRONLY : O_RDWR) |
			(flags & (O_CLOEXEC | O_NONBLOCK)));
	close(ends[0]);
	close(ends[1]);
	if (fd >= 0) {
		fchmod(fd, node->mark);
	}
	return fd;
}

/* Makes the text of fdinfo, and of a blank device id; -1 for any other path. */
static int open_generated(const char *path) {
	char buf[PATH_MAX];
	struct stat st;
	bool fdinfo = node_by_proc(path, "fdinfo/", &st);
	int fd;

	if (!fdinfo &&
		(redirect(path, buf) == path ||
			strcmp(basename(path), "device") != 0 ||
			syscall(SYS_newfstatat, AT_FDCWD, buf, &st, 0) ||
			!S_ISREG(st.st_mode) || st.st_size > 1)) {
		return -1;
	}
	snprintf(buf, sizeof(buf), "%s%s", fdinfo ? FDINFO_NAME : "amdrig-",
		basename(path));
	fd = memfd_create(buf, MFD_CLOEXEC);
	if (fdinfo) {
		drm_fdinfo(fd, st.st_ino);
	} else {
		dprintf(fd, "0x%04x\n", rig_chip()->pci_id);
	}
	lseek(fd, 0, SEEK_SET);
	return fd;
}

static int do_open(int dir, const char *path, int flags, mode_t mode) {
	const struct node *node = node_by_path(path);
	char buf[PATH_MAX];
	int fd;

	if (node) {
		return open_node(node, flags);
	}
	fd = open_generated(path);
	return fd >= 0
		? fd
		: syscall(SYS_openat, dir, redirect(path, buf), flags, mode);
}

int openat(int dir, const char *path, int flags, ...) {
	va_list ap;
	mode_t mode;

	va_start(ap, flags);
	mode = va_arg(ap, mode_t);
	va_end(ap);
	return do_open(dir, path, flags, mode);
}
ALIAS(openat64, openat);

int open(const char *path, int flags, ...) {
	va_list ap;
	mode_t mode;

	va_start(ap, flags);
	mode = va_arg(ap, mode_t);
	va_end(ap);
	return do_open(AT_FDCWD, path, flags, mode);
}
ALIAS(open64, open);
ALIAS(__open_2, open);
ALIAS(__open64_2, open);

FILE *fopen(const char *path, const char *mode) {
	char buf[PATH_MAX];
	int fd = open_generated(path);

	return fd >= 0 ? fdopen(fd, "r") : _IO_fopen(redirect(path, buf), mode);
}
ALIAS(fopen64, fopen);

/* An open fdinfo is written anew, for whatever has its number by now. */
static void refresh_fdinfo(int fd) {
	char link[32], name[64] = "";
	const char *number;
	struct stat st;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	syscall(SYS_readlinkat, AT_FDCWD, link, name, sizeof(name) - 1);
	number = after(name, "/memfd:" FDINFO_NAME);
	if (number && ftruncate(fd, 0) == 0 && node_by_fd(atoi(number), &st)) {
		lseek(fd, 0, SEEK_SET);
		drm_fdinfo(fd, st.st_ino);
	}
}

ssize_t pread(int fd, void *out, size_t size, off_t offset) {
	if (offset == 0) {
		refresh_fdinfo(fd);
	}
	return syscall(SYS_pread64, fd, out, size, offset);
}
ALIAS(pread64, pread);

DIR *opendir(const char *path) {
	char buf[PATH_MAX];
	int fd = syscall(SYS_openat, AT_FDCWD, redirect(path, buf),
		O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC);

	return fd < 0 ? NULL : fdopendir(fd);
}

static int as_device(struct stat *st, const struct node *node) {
	if (!node) {
		node = node_by_mode(st->st_mode);
	}
	if (node) {
		st->st_mode = S_IFCHR | 0666;
		st->st_rdev = makedev(DRM_MAJOR, node->minor);
	}
	return 0;
}

static int do_stat(int dir, const char *path, struct stat *st, int flags) {
	char buf[PATH_MAX];

	if (syscall(SYS_newfstatat, dir, redirect(path, buf), st, flags)) {
		return -1;
	}
	return as_device(st, node_by_path(path));
}

int fstatat(int dir, const char *path, struct stat *st, int flags) {
	return do_stat(dir, path, st, flags);
}
ALIAS(fstatat64, fstatat);

int stat(const char *path, struct stat *st) {
	return do_stat(AT_FDCWD, path, st, 0);
}
ALIAS(stat64, stat);

int lstat(const char *path, struct stat *st) {
	return do_stat(AT_FDCWD, path, st, AT_SYMLINK_NOFOLLOW);
}
ALIAS(lstat64, lstat);

int fstat(int fd, struct stat *st) {
	return syscall(SYS_fstat, fd, st) ? -1 : as_device(st, NULL);
}
ALIAS(fstat64, fstat);

/* What stat() and fstat() became in code built before glibc 2.33. */
int __xstat(int version, const char *path, struct stat *st) {
	return stat(path, st);
}
ALIAS(__xstat64, __xstat);

int __fxstat(int version, int fd, struct stat *st) {
	return fstat(fd, st);
}
ALIAS(__fxstat64, __fxstat);

int access(const char *path, int mode) {
	char buf[PATH_MAX];

	return syscall(SYS_faccessat, AT_FDCWD, redirect(path, buf), mode);
}

ssize_t readlink(const char *path, char *out, size_t size) {
	char buf[PATH_MAX];
	struct stat st;
	const struct node *node = node_by_proc(path, "fd/", &st);

	if (!node) {
		return syscall(SYS_readlinkat, AT_FDCWD, redirect(path, buf),
			out, size);
	}
	size = strnlen(node->path, size);
	memcpy(out, node->path, size);
	return size;
}

char *realpath(const char *path, char *out) {
	char buf[PATH_MAX];
	const char *from = redirect(path, buf);
	char *real = canonicalize_file_name(from);
	const char *inside =
		from != path ? after(real, getenv("AMDRIG_ROOT")) : NULL;

	if (inside) {
		memmove(real, inside, strlen(inside) + 1);
	}
	if (!real || !out) {
		return real;
	}
	strcpy(out, real);
	free(real);
	return out;
}
ALIAS(__realpath_chk, realpath);

int ioctl(int fd, unsigned long request, ...) {
	struct stat st;
	va_list ap;
	void *arg;
	int err;

	va_start(ap, request);
	arg = va_arg(ap, void *);
	va_end(ap);
	if (_IOC_TYPE(request) != 'd' || !node_by_fd(fd, &st)) {
		return syscall(SYS_ioctl, fd, request, arg);
	}
	err = drm_ioctl(fd, st.st_ino, request, arg);
	if (err) {
		errno = -err;
	}
	return err ? -1 : 0;
}

void *mmap(void *addr, size_t size, int prot, int flags, int fd, off_t offset) {
	struct stat st;

	if (fd >= 0 && (flags & MAP_SHARED) && node_by_fd(fd, &st)) {
		fd = drm_arena_fd();
	}
	return (void *)syscall(SYS_mmap, addr, size, prot, flags, fd, offset);
}
ALIAS(mmap64, mmap);
