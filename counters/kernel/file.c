#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "counters/kernel/file.h"

#define DRM_MAJOR 226

bool gp_kernel_path(
	char path[GP_KERNEL_PATH_MAX], const char *folder, const char *name) {
	if (strlen(folder) + 1 + strlen(name) >= GP_KERNEL_PATH_MAX) {
		return false;
	}
	stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
	return true;
}

size_t gp_kernel_read_bytes(const char *path, void *bytes, size_t size) {
	int file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0) {
		return 0;
	}
	/* The kernel makes such a file's whole content for the first read. */
	ssize_t length = read(file, bytes, size);
	close(file);
	return length < 0 ? 0 : (size_t)length;
}

bool gp_kernel_read(const char *path, char *text, size_t size) {
	size_t length = gp_kernel_read_bytes(path, text, size);
	if (length == 0 || length == size) {
		return false;
	}
	text[length] = '\0';
	return true;
}

const char *gp_kernel_number(const char *text, uint64_t *number) {
	while (*text == ' ' || *text == '\t') {
		text++;
	}
	const char *start = text;
	uint64_t sum = 0;
	for (unsigned digit; (digit = (unsigned)(*text - '0')) <= 9; text++) {
		if (__builtin_mul_overflow(sum, 10U, &sum) ||
			__builtin_add_overflow(sum, digit, &sum)) {
			return NULL;
		}
	}
	*number = sum;
	return text == start ? NULL : text;
}

bool gp_kernel_read_line(
	const char *folder, const char *name, char *line, size_t size) {
	char path[GP_KERNEL_PATH_MAX];
	bool found = gp_kernel_path(path, folder, name) &&
		gp_kernel_read(path, line, size);
	line[found ? strcspn(line, "\n") : 0] = '\0';
	return found;
}

const char *gp_kernel_next_name(DIR *folder, const char *glob) {
	for (struct dirent *entry; folder && (entry = readdir(folder));) {
		if (fnmatch(glob, entry->d_name, FNM_PERIOD) == 0) {
			return entry->d_name;
		}
	}
	return NULL;
}

bool gp_kernel_drm_minor(int descriptor, unsigned *minor_number) {
	struct stat status;
	if (fstat(descriptor, &status) != 0 || !S_ISCHR(status.st_mode) ||
		major(status.st_rdev) != DRM_MAJOR) {
		return false;
	}
	*minor_number = minor(status.st_rdev);
	return true;
}

size_t gp_kernel_drm_descriptors(int *descriptors, size_t room) {
	DIR *folder = opendir("/proc/self/fd");
	if (!folder) {
		return 0;
	}
	size_t count = 0;
	for (struct dirent *entry; count < room && (entry = readdir(folder));) {
		int descriptor = atoi(entry->d_name);
		unsigned minor_number;
		if (entry->d_name[0] != '.' &&
			gp_kernel_drm_minor(descriptor, &minor_number)) {
			descriptors[count++] = descriptor;
		}
	}
	closedir(folder);
	return count;
}
