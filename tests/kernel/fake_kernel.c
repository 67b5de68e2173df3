/*
 * A preloaded stand-in for the files of any DRM driver. It works from the
 * current folder:
 *
 * - /sys/class/X is sys/class/X.
 * - A descriptor on a file named client-MINOR-NAME is that DRM node, and its
 *   fdinfo is the file client-MINOR-NAME.fdinfo. As in Linux, an open fdinfo
 *   tells of whatever has the number when it is read.
 * - Opening one of these, or /proc/self/fd, adds a byte to the file "opens".
 * - A read by the main thread adds one to "main-thread-reads". Other threads
 *   first sleep for FAKE_KERNEL_DELAY_MS.
 */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#define FDINFO "/fdinfo/"
#define CLIENT "/client-"
#define DRM_MAJOR 226

static bool starts_with(const char *text, const char *prefix) {
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void path_of(int descriptor, char path[PATH_MAX]) {
	char link[32];
	snprintf(link, sizeof(link), "/proc/self/fd/%d", descriptor);
	ssize_t length = readlink(link, path, PATH_MAX - sizeof(".fdinfo"));
	path[length < 0 ? 0 : length] = '\0';
}

/* The node's minor, or -1 for any other descriptor. */
static int client_of(int descriptor, char path[PATH_MAX]) {
	path_of(descriptor, path);
	const char *name = strstr(path, CLIENT);
	return name && !strstr(name, ".fdinfo") ? atoi(name + strlen(CLIENT))
						: -1;
}

static const char *redirect(const char *path) {
	return starts_with(path, "/sys/class/") ? path + 1 : path;
}

static void tally(const char *name) {
	int file = openat(AT_FDCWD, name, O_WRONLY | O_APPEND | O_CREAT, 0600);
	dprintf(file, ".");
	close(file);
}

static void take_time(void) {
	const char *delay_ms = getenv("FAKE_KERNEL_DELAY_MS");
	if (gettid() == getpid()) {
		tally("main-thread-reads");
	} else if (delay_ms) {
		usleep(atoi(delay_ms) * 1000);
	}
}

ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset) {
	const struct iovec room = {bytes, size};
	char path[PATH_MAX];
	path_of(descriptor, path);
	const char *fdinfo = strstr(path, FDINFO);
	if (fdinfo || strstr(path, "/sys/class/")) {
		take_time();
	}
	if (!fdinfo || client_of(atoi(fdinfo + strlen(FDINFO)), path) < 0) {
		return preadv(descriptor, &room, 1, offset);
	}
	stpcpy(path + strlen(path), ".fdinfo");
	int text = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
	if (text < 0) {
		return -1;
	}
	ssize_t length = preadv(text, &room, 1, offset);
	close(text);
	return length;
}

int open(const char *path, int flags, ...) {
	va_list arguments;
	va_start(arguments, flags);
	mode_t mode = va_arg(arguments, mode_t);
	va_end(arguments);

	const char *target = redirect(path);
	if (target != path || starts_with(path, "/proc/self/fd")) {
		tally("opens");
	}
	return openat(AT_FDCWD, target, flags, mode);
}

DIR *opendir(const char *path) {
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
	return folder < 0 ? NULL : fdopendir(folder);
}

int access(const char *path, int mode) {
	return faccessat(AT_FDCWD, redirect(path), mode, 0);
}

int fstat(int descriptor, struct stat *status) {
	char path[PATH_MAX];
	if (fstatat(descriptor, "", status, AT_EMPTY_PATH) != 0) {
		return -1;
	}
	int minor_number = client_of(descriptor, path);
	if (minor_number >= 0) {
		status->st_mode = S_IFCHR | 0666;
		status->st_rdev = makedev(DRM_MAJOR, minor_number);
	}
	return 0;
}

/* What fstat becomes in code for glibc before 2.33. */
int __fxstat64(int version, int descriptor, struct stat *status) {
	return fstat(descriptor, status);
}
