#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "counters/system/file.h"

#define DRM_MAJOR 226

bool gp_kernel_path(
	char path[GP_KERNEL_PATH_MAX], const char *folder, const char *name) {
	if (strlen(folder) + 1 + strlen(name) >= GP_KERNEL_PATH_MAX) {
		return false;
	}
	stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
	return true;
}

static bool open_path(struct gp_kernel_file *file) {
	return gp_fd_adopt(&file->fd, open(file->path, O_RDONLY | O_CLOEXEC));
}

bool gp_kernel_file_open(
	struct gp_kernel_file *file, const char *folder, const char *name) {
	return gp_kernel_path(file->path, folder, name) && open_path(file);
}

static bool keep_open(struct gp_kernel_file *file) {
	return file->fd.open && (gp_fd_is_intact(&file->fd) || open_path(file));
}

size_t gp_kernel_file_read_bytes(
	struct gp_kernel_file *file, void *bytes, size_t size) {
	/* The kernel makes such a file's whole content for the first read. */
	ssize_t length =
		keep_open(file) ? pread(file->fd.number, bytes, size, 0) : 0;
	return length < 0 ? 0 : (size_t)length;
}

static bool terminate(char *text, size_t length, size_t size) {
	if (length == 0 || length >= size) {
		return false;
	}
	text[length] = '\0';
	return true;
}

bool gp_kernel_file_read(struct gp_kernel_file *file, char *text, size_t size) {
	return terminate(
		text, gp_kernel_file_read_bytes(file, text, size), size);
}

bool gp_kernel_read(const char *path, char *text, size_t size) {
	int file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0) {
		return false;
	}
	ssize_t length = read(file, text, size);
	close(file);
	return length > 0 && terminate(text, (size_t)length, size);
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

void gp_kernel_find_folder(char found[GP_KERNEL_PATH_MAX], const char *parent,
	const char *child, const char *glob, bool (*accept)(const char *path)) {
	char folder_path[GP_KERNEL_PATH_MAX], path[GP_KERNEL_PATH_MAX];
	DIR *folder = gp_kernel_path(folder_path, parent, child)
		? opendir(folder_path)
		: NULL;
	if (!folder) {
		return;
	}
	for (const char *name; (name = gp_kernel_next_name(folder, glob));) {
		if (gp_kernel_path(path, folder_path, name) &&
			(found[0] == '\0' || strverscmp(path, found) < 0) &&
			(!accept || accept(path))) {
			memcpy(found, path, strlen(path) + 1);
		}
	}
	closedir(folder);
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

size_t gp_kernel_list_own(struct gp_kernel_file *folder, const char *name,
	bool (*accept)(int number), int *numbers, size_t room) {
	bool is_open = keep_open(folder) ||
		gp_kernel_file_open(folder, "/proc/self", name);
	if (!is_open || lseek(folder->fd.number, 0, SEEK_SET) != 0) {
		return 0;
	}
	/* Freeing a DIR closes its number, which may be the game's by then. */
	_Alignas(struct dirent64) char entries[4096];
	size_t count = 0;
	for (long size; (size = syscall(SYS_getdents64, folder->fd.number,
				 entries, sizeof(entries))) > 0;) {
		for (long at = 0; at < size && count < room;) {
			const struct dirent64 *entry = (void *)&entries[at];
			int number = atoi(entry->d_name);
			if (entry->d_name[0] != '.' &&
				(!accept || accept(number))) {
				numbers[count++] = number;
			}
			at += entry->d_reclen;
		}
	}
	return count;
}

static bool is_drm_node(int descriptor) {
	return gp_kernel_drm_minor(descriptor, &(unsigned){0});
}

size_t gp_kernel_drm_descriptors(
	struct gp_kernel_file *folder, int *descriptors, size_t room) {
	return gp_kernel_list_own(folder, "fd", is_drm_node, descriptors, room);
}
