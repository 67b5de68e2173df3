#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "counters/name.h"
#include "shim/log/path.h"
#include "shim/process.h"
#include "util/clock.h"
#include "util/log.h"

#define MAX_TRIES 100000
#define FOLDER_LOCK_NS (500 * GP_NS_PER_MS)

__attribute__((format(printf, 2, 3))) static bool set_path(
	char path[PATH_MAX], const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	int length = vsnprintf(path, PATH_MAX, format, arguments);
	va_end(arguments);
	if (length >= PATH_MAX) {
		errno = ENAMETOOLONG;
	}
	return length < PATH_MAX;
}

bool gp_path_default(char path[PATH_MAX], const char *folder) {
	char program[64];
	snprintf(program, sizeof(program), "%s", gp_process_name());
	for (char *c = program; *c != '\0'; c++) {
		*c = (char)((unsigned char)*c <= ' ' || strchr("\"*:<>?|", *c)
				? '_'
				: *c);
	}
	time_t now = time(NULL);
	struct tm local;
	char stamp[32];
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S",
		localtime_r(&now, &local));
	return set_path(path, "%s/gpuprof-%s-%s-%d.csv", folder, program, stamp,
		(int)getpid());
}

/* The length without ".csv". */
static int stem_length(const char *path) {
	size_t length = strlen(path), ending = strlen(".csv");
	bool csv = length > ending &&
		gp_name_equals(path + length - ending, ".csv");
	return (int)(csv ? length - ending : length);
}

bool gp_path_of_sidecar(char sidecar[PATH_MAX], const char *log) {
	return set_path(sidecar, "%.*s.json", stem_length(log), log);
}

static bool insert_number(
	char out[PATH_MAX], const char *path, char mark, int number) {
	int stem = stem_length(path);
	return set_path(
		out, "%.*s%c%d%s", stem, path, mark, number, path + stem);
}

static bool exists(const char *path) {
	struct stat status;
	return lstat(path, &status) == 0;
}

/* As mktemp leaves it: there is nothing to keep. */
static bool is_empty_file(const char *path) {
	struct stat status;
	return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
		status.st_size == 0;
}

/* A record lock, since unlike flock it does not pass to a forked child. */
void gp_path_mark_in_use(const struct gp_fd *fd) {
	fcntl(fd->number, F_SETLK, &(struct flock){.l_type = F_WRLCK});
}

static bool is_in_use(const char *path) {
	struct flock lock = {.l_type = F_RDLCK};
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0) {
		return false;
	}
	bool locked = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
	close(fd);
	return locked;
}

/* The log and its sidecar move together, to the first number free for both. */
static bool move_aside(const char *path) {
	char sidecar[PATH_MAX], moved[PATH_MAX], moved_sidecar[PATH_MAX];
	if (!gp_path_of_sidecar(sidecar, path)) {
		return false;
	}
	bool has_log = exists(path) && !is_empty_file(path);
	bool has_sidecar = exists(sidecar);
	if (!has_log && !has_sidecar) {
		return true;
	}
	for (int number = 1; number < MAX_TRIES; number++) {
		if (!insert_number(moved, path, '.', number) ||
			!gp_path_of_sidecar(moved_sidecar, moved)) {
			return false;
		}
		if (exists(moved) || exists(moved_sidecar)) {
			continue;
		}
		if ((has_log && rename(path, moved) != 0) ||
			(has_sidecar && rename(sidecar, moved_sidecar) != 0)) {
			return false;
		}
		gp_log("kept the earlier %s as %s", has_log ? path : sidecar,
			has_log ? moved : moved_sidecar);
		return true;
	}
	errno = EEXIST;
	return false;
}

static bool claim_locked(char path[PATH_MAX], struct gp_fd *fd) {
	/* Games in different containers can share a pid. */
	while (is_in_use(path)) {
		char own[PATH_MAX];
		if (!insert_number(own, path, '-', (int)getpid())) {
			return false;
		}
		memcpy(path, own, PATH_MAX);
	}
	if (!move_aside(path) ||
		!gp_fd_adopt(fd,
			open(path,
				O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC |
					O_LARGEFILE | O_NOFOLLOW,
				0666))) {
		return false;
	}
	gp_path_mark_in_use(fd);
	return true;
}

/* Games that start together take turns, by a lock on the folder. */
bool gp_path_claim(char path[PATH_MAX], struct gp_fd *fd) {
	char copy[PATH_MAX];
	memcpy(copy, path, PATH_MAX);
	struct gp_fd folder;
	bool can_lock = gp_fd_adopt(&folder,
		open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	int64_t deadline = gp_now_ns() + FOLDER_LOCK_NS;
	while (can_lock && flock(folder.number, LOCK_EX | LOCK_NB) != 0 &&
		errno == EWOULDBLOCK && gp_now_ns() < deadline) {
		gp_sleep_ns(GP_NS_PER_MS);
	}
	bool claimed = claim_locked(path, fd);
	int error = errno;
	if (gp_fd_is_intact(&folder)) {
		flock(folder.number, LOCK_UN);
	}
	gp_fd_close(&folder);
	errno = error;
	return claimed;
}
