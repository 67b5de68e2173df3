#ifndef GP_COUNTERS_SYSTEM_FILE_H
#define GP_COUNTERS_SYSTEM_FILE_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "counters/util/fd.h"

/* The small text files and folders of /sys and /proc. */

#define GP_KERNEL_PATH_MAX 320

/* "folder/name". False if it is too long. */
bool gp_kernel_path(
	char path[GP_KERNEL_PATH_MAX], const char *folder, const char *name);

/*
 * A file that is read during play stays open, since each opening would take
 * the number that the game is about to get. The kernel writes it anew for each
 * read from its start. It is opened again only if the game has closed it.
 */
struct gp_kernel_file {
	char path[GP_KERNEL_PATH_MAX];
	struct gp_fd fd; /* close it with gp_fd_close */
};

bool gp_kernel_file_open(
	struct gp_kernel_file *file, const char *folder, const char *name);

/* Returns how many bytes it read, which is 0 if the file is unreadable. */
size_t gp_kernel_file_read_bytes(
	struct gp_kernel_file *file, void *bytes, size_t size);

/* Terminates the text. False if the file is unreadable, empty or too big. */
bool gp_kernel_file_read(struct gp_kernel_file *file, char *text, size_t size);

/* The same, for a file that is read once. */
bool gp_kernel_read(const char *path, char *text, size_t size);

/* The first line of "folder/name", without its newline; empty on failure. */
bool gp_kernel_read_line(
	const char *folder, const char *name, char *line, size_t size);

/* Reads a decimal after any blanks. Its end; NULL if none, or past 64 bits. */
const char *gp_kernel_number(const char *text, uint64_t *number);

/* The next name in `folder`, which may be NULL, that matches `glob`. */
const char *gp_kernel_next_name(DIR *folder, const char *glob);

/*
 * The lowest-numbered entry of "parent/child" that matches, which the kernel
 * made first. `found` must start empty. `accept` may be NULL.
 */
void gp_kernel_find_folder(char found[GP_KERNEL_PATH_MAX], const char *parent,
	const char *child, const char *glob, bool (*accept)(const char *path));

/* Whether the process's descriptor is a DRM node, and then its minor. */
bool gp_kernel_drm_minor(int descriptor, unsigned *minor_number);

/*
 * Lists the numbers in "/proc/self/name", and returns how many it stored. That
 * stays open in `folder`, which starts as all zero. `accept` may be NULL.
 */
size_t gp_kernel_list_own(struct gp_kernel_file *folder, const char *name,
	bool (*accept)(int number), int *numbers, size_t room);

/* The same for the process's DRM descriptors. */
size_t gp_kernel_drm_descriptors(
	struct gp_kernel_file *folder, int *descriptors, size_t room);

#endif
