/*
 * A preloaded stand-in for the files of any DRM driver. It works from the
 * current folder:
 *
 * - /sys/class/X is sys/class/X.
 * - A descriptor on a file named client-MINOR-NAME is that DRM node, and its
 *   fdinfo is the file client-MINOR-NAME.fdinfo.
 * - Each of these that the main thread opens adds a byte to main-thread-opens.
 * - Other threads first sleep for FAKE_KERNEL_DELAY_MS.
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
#include <unistd.h>

#define FDINFO "/proc/self/fdinfo/"
#define CLIENT "/client-"
#define DRM_MAJOR 226

static bool starts_with(const char *text, const char *prefix) {
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The node's minor, or -1 for any other descriptor. */
static int client_of(int descriptor, char path[PATH_MAX]) {
	char link[32];
	snprintf(link, sizeof(link), "/proc/self/fd/%d", descriptor);
	ssize_t length = readlink(link, path, PATH_MAX - sizeof(".fdinfo"));
	path[length < 0 ? 0 : length] = '\0';
	const char *name = strstr(path, CLIENT);
	return name && !strstr(name, ".fdinfo") ? atoi(name + strlen(CLIENT))
						: -1;
}

static const char *redirect(const char *path, char buffer[PATH_MAX]) {
	if (starts_with(path, FDINFO) &&
		client_of(atoi(path + strlen(FDINFO)), buffer) >= 0) {
		return strncat(buffer, ".fdinfo", sizeof(".fdinfo"));
	}
	return starts_with(path, "/sys/class/") ? path + 1 : path;
}

static void take_time(void) {
	const char *delay_ms = getenv("FAKE_KERNEL_DELAY_MS");
	if (gettid() == getpid()) {
		int tally = openat(AT_FDCWD, "main-thread-opens",
			O_WRONLY | O_APPEND | O_CREAT, 0600);
		dprintf(tally, ".");
		close(tally);
	} else if (delay_ms) {
		usleep(atoi(delay_ms) * 1000);
	}
}

int open(const char *path, int flags, ...) {
	va_list arguments;
	va_start(arguments, flags);
	mode_t mode = va_arg(arguments, mode_t);
	va_end(arguments);

	char buffer[PATH_MAX];
	const char *target = redirect(path, buffer);
	if (target != path) {
		take_time();
	}
	return openat(AT_FDCWD, target, flags, mode);
}

DIR *opendir(const char *path) {
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
	return folder < 0 ? NULL : fdopendir(folder);
}

int access(const char *path, int mode) {
	char buffer[PATH_MAX];
	return faccessat(AT_FDCWD, redirect(path, buffer), mode, 0);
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
