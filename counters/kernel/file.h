#ifndef GP_COUNTERS_KERNEL_FILE_H
#define GP_COUNTERS_KERNEL_FILE_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The small text files and folders of /sys and /proc. */

#define GP_KERNEL_PATH_MAX 320

/* "folder/name". False if it is too long. */
bool gp_kernel_path(
	char path[GP_KERNEL_PATH_MAX], const char *folder, const char *name);

/* Returns how many bytes it read, which is 0 if the file is unreadable. */
size_t gp_kernel_read_bytes(const char *path, void *bytes, size_t size);

/* Terminates the text. False if the file is unreadable, empty or too big. */
bool gp_kernel_read(const char *path, char *text, size_t size);

/* The first line of "folder/name", without its newline; empty on failure. */
bool gp_kernel_read_line(
	const char *folder, const char *name, char *line, size_t size);

/* Reads a decimal after any blanks. Its end; NULL if none, or past 64 bits. */
const char *gp_kernel_number(const char *text, uint64_t *number);

/* The next name in `folder`, which may be NULL, that matches `glob`. */
const char *gp_kernel_next_name(DIR *folder, const char *glob);

/* Whether the process's descriptor is a DRM node, and then its minor. */
bool gp_kernel_drm_minor(int descriptor, unsigned *minor_number);

/* Lists the process's DRM descriptors, and returns how many it stored. */
size_t gp_kernel_drm_descriptors(int *descriptors, size_t room);

#endif
