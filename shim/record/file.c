#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "counters/util/log.h"
#include "shim/record/file.h"
#include "shim/record/process.h"

#define COMMON_FLAGS (O_CLOEXEC | O_NOCTTY)

static bool claim(struct gp_log_file *file, int path_length) {
	errno = ENAMETOOLONG;
	return path_length < PATH_MAX &&
		gp_capture_claim(file->path, &file->fd);
}

static bool open_in_folder(struct gp_log_file *file, const char *folder) {
	char program[64], stamp[32];
	snprintf(program, sizeof(program), "%s", gp_process_name());
	for (char *c = program; *c != '\0'; c++) {
		if ((unsigned char)*c <= ' ' || strchr("\"*:<>?|", *c)) {
			*c = '_';
		}
	}
	time_t now = time(NULL);
	struct tm local;
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S",
		localtime_r(&now, &local));
	file->is_stream = false;
	return claim(file,
		snprintf(file->path, PATH_MAX, "%s/gpuprof-%s-%s-%d.csv",
			folder, program, stamp, (int)getpid()));
}

static bool open_output(struct gp_log_file *file, const char *output,
	const struct gp_fd *descriptor) {
	int length = snprintf(file->path, PATH_MAX, "%s", output);
	file->is_stream = true;
	if (descriptor) {
		/* A copy shares its place in a file with the game's output. */
		errno = EBADF;
		return gp_fd_is_intact(descriptor) &&
			gp_fd_adopt(&file->fd,
				fcntl(descriptor->number, F_DUPFD_CLOEXEC, 3));
	}
	struct stat status;
	bool exists = stat(output, &status) == 0;
	if (exists && S_ISDIR(status.st_mode)) {
		return open_in_folder(file, output);
	}
	/* Another process's descriptor is not ours to move aside. */
	file->is_stream = exists &&
		(!S_ISREG(status.st_mode) ||
			strstr(output, "/proc/") == output);
	return file->is_stream
		? gp_fd_adopt(&file->fd,
			  open(output, COMMON_FLAGS | O_WRONLY | O_APPEND))
		: claim(file, length);
}

bool gp_log_file_open(
	struct gp_log_file *file, const struct gp_settings *settings) {
	const char *folder =
		gp_process()->folder[0] ? gp_process()->folder : ".";
	const char *wanted = settings->output ? settings->output : folder;
	if (open_output(file, wanted, settings->output_descriptor)) {
		if (strcmp(file->path, wanted) != 0) {
			gp_log("logging to %s", file->path);
		}
		return true;
	}
	const char *cause = strerror(errno);
	if (settings->output && open_in_folder(file, folder)) {
		gp_log("cannot write to %s: %s; logging to %s instead", wanted,
			cause, file->path);
		return true;
	}
	gp_log("cannot write to %s: %s; nothing is logged (set GPUPROF_OUTPUT to a writable place)",
		wanted, cause);
	return false;
}

bool gp_log_file_is_at_path(const struct gp_log_file *file) {
	struct stat status;
	return stat(file->path, &status) == 0 &&
		gp_fd_is_of(&file->fd, &status);
}

static bool reopen(struct gp_log_file *file, int flags, struct stat *status) {
	struct gp_fd again;
	if (!gp_log_file_is_at_path(file) ||
		!gp_fd_adopt(&again, open(file->path, COMMON_FLAGS | flags))) {
		return false;
	}
	if (fstat(again.number, status) != 0 ||
		!gp_fd_is_of(&file->fd, status)) {
		gp_fd_close(&again);
		return false;
	}
	file->fd = again;
	if (!file->is_stream) {
		gp_capture_mark_in_use(&file->fd);
	}
	return true;
}

const char *gp_log_file_check(struct gp_log_file *file, int flags) {
	struct stat status;
	bool is_open = fstat(file->fd.number, &status) == 0 &&
		gp_fd_is_of(&file->fd, &status);
	if (!is_open && !reopen(file, flags, &status)) {
		return "was closed by the game and could not be opened again";
	}
	if (file->is_stream) {
		return NULL;
	}
	/* Some file systems count no links at all. */
	if (status.st_nlink == 0 && !gp_log_file_is_at_path(file)) {
		return "was deleted";
	}
	return status.st_size != file->size ? "was changed by another program"
					    : NULL;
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

size_t gp_log_file_append(
	struct gp_log_file *file, const char *lines, size_t length) {
	size_t done = 0;
	if (file->is_stream) {
		length = chunk_length(lines, length);
	}
	while (done < length) {
		ssize_t written =
			write(file->fd.number, lines + done, length - done);
		if (written > 0) {
			done += (size_t)written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){file->fd.number, POLLOUT}, 1, -1);
		} else if (errno != EINTR) {
			break;
		}
	}
	int error = errno;
	const char *end = memrchr(lines, '\n', done);
	size_t whole = end ? (size_t)(end - lines) + 1 : 0;
	file->size += (int64_t)whole;
	if (whole < done && !file->is_stream && gp_fd_is_intact(&file->fd) &&
		ftruncate(file->fd.number, file->size) != 0) {
		gp_log("%s ends inside a row", file->path);
	}
	errno = error;
	return whole;
}
