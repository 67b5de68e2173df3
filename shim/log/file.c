#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shim/log/file.h"
#include "shim/process.h"
#include "util/log.h"

#define APPEND (O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | O_LARGEFILE)

static bool starts_with(const char *text, const char *start) {
	return strncmp(text, start, strlen(start)) == 0;
}

/* These can lead to a plain file, but are not ours to move aside. */
static bool names_descriptor(const char *path) {
	return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
		starts_with(path, "/proc/");
}

static bool open_in_folder(struct gp_log_file *file, const char *folder) {
	file->is_stream = false;
	return gp_path_default(file->path, folder) &&
		gp_path_claim(file->path, &file->fd);
}

static bool open_output(struct gp_log_file *file, const char *output) {
	struct stat status;
	bool exists = stat(output, &status) == 0;
	if (exists && S_ISDIR(status.st_mode)) {
		return open_in_folder(file, output);
	}
	if (snprintf(file->path, PATH_MAX, "%s", output) >= PATH_MAX) {
		errno = ENAMETOOLONG;
		return false;
	}
	file->is_stream = exists &&
		(!S_ISREG(status.st_mode) || names_descriptor(output));
	return file->is_stream ? gp_fd_adopt(&file->fd, open(output, APPEND))
			       : gp_path_claim(file->path, &file->fd);
}

bool gp_log_file_open(struct gp_log_file *file, const char *output) {
	const char *folder =
		gp_process()->folder[0] ? gp_process()->folder : ".";
	const char *wanted = output ? output : folder;
	if (open_output(file, wanted)) {
		if (strcmp(file->path, wanted) != 0) {
			gp_log("logging to %s", file->path);
		}
		return true;
	}
	const char *cause = strerror(errno);
	if (output && open_in_folder(file, folder)) {
		gp_log("cannot write to %s: %s; logging to %s instead", wanted,
			cause, file->path);
		return true;
	}
	gp_log("cannot write to %s: %s; nothing is logged (set GPUPROF_OUTPUT to a writable place)",
		wanted, cause);
	return false;
}

bool gp_log_file_keep(struct gp_log_file *file) {
	if (gp_fd_is_intact(&file->fd)) {
		return true;
	}
	struct gp_fd old = file->fd;
	if (gp_fd_adopt(&file->fd, open(file->path, APPEND)) &&
		file->fd.device == old.device && file->fd.inode == old.inode) {
		if (!file->is_stream) {
			gp_path_mark_in_use(&file->fd);
		}
		return true;
	}
	gp_fd_close(&file->fd);
	gp_log("the game closed %s and it is no longer there; logging stops (leave the log in place while the game runs)",
		file->path);
	return false;
}

/* As many whole lines as a pipe takes at once, and at least one. */
static size_t chunk_length(const char *lines, size_t length) {
	if (length <= PIPE_BUF) {
		return length;
	}
	const char *end = memrchr(lines, '\n', PIPE_BUF);
	end = end ? end : memchr(lines, '\n', length);
	return (size_t)(end - lines) + 1;
}

static uint32_t count_lines(const char *lines, size_t length) {
	uint32_t count = 0;
	for (const char *end = lines + length; lines < end; count++) {
		lines = (const char *)rawmemchr(lines, '\n') + 1;
	}
	return count;
}

static bool write_chunk(
	struct gp_log_file *file, const char *lines, size_t length) {
	for (size_t done = 0; done < length;) {
		ssize_t written =
			write(file->fd.number, lines + done, length - done);
		if (written > 0) {
			done += (size_t)written;
		} else if (errno == EBADF) {
			if (!gp_log_file_keep(file)) {
				return false;
			}
		} else if (errno != EINTR) {
			int error = errno;
			const char *last = memrchr(lines, '\n', done);
			file->size += last ? last + 1 - lines : 0;
			bool whole = file->is_stream ||
				ftruncate64(file->fd.number, file->size) == 0;
			gp_log("cannot write to %s: %s; logging stops%s (%s)",
				file->path, strerror(error),
				whole ? "" : " inside a row",
				error == EPIPE
					? "keep its reader running"
					: "free some space, or set GPUPROF_OUTPUT");
			return false;
		}
	}
	file->size += (int64_t)length;
	file->line_count += count_lines(lines, length);
	return true;
}

bool gp_log_file_write(
	struct gp_log_file *file, const char *lines, size_t length) {
	while (length > 0) {
		size_t chunk = chunk_length(lines, length);
		if (!gp_log_file_keep(file) ||
			!write_chunk(file, lines, chunk)) {
			return false;
		}
		lines += chunk;
		length -= chunk;
	}
	return true;
}
