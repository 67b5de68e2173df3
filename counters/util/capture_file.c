#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/util/capture_file.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define NAMES_PER_FILE 5
#define MAX_EARLIER_CAPTURES 100000
#define FOLDER_LOCK_NS (500 * GP_NS_PER_MS)
#define CREATE (O_CREAT | O_CLOEXEC | O_NOFOLLOW)

#ifndef SYS_fcntl64
#define SYS_fcntl64 SYS_fcntl
#endif

static const struct {
	char suffix[16];
	/* How every release begins such a file: a scanf format, up to %n. */
	char start[88];
} kinds[GP_FILE_KINDS] = {
	[GP_FILE_LOG] = {".csv", "frame,surface,time_s,%n"},
	[GP_FILE_SIDECAR] = {".json",
		" { \"format_version\" : %*u , \"gpuprof_version\" : \"%*[^\"]\" , \"program\"%n"},
	[GP_FILE_STACKS] = {".stacks", "gpuprof-stacks,%n"},
	[GP_FILE_PASSES] = {".passes.csv", "frame,surface,pass,%n"},
	[GP_FILE_EVENTS] = {".events.csv", "frame,surface,call,%n"},
	[GP_FILE_SHADERS] = {".shaders.txt", "gpuprof: the source of%n"},
};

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

/* The length without ".csv". */
static int stem_length(const char *log) {
	const char *ending = strrchr(log, '.');
	bool is_csv = ending && strcasecmp(ending, ".csv") == 0;
	return (int)(is_csv ? (size_t)(ending - log) : strlen(log));
}

/* x.json, x.csv.gpuprof-1.json, x.csv.gpuprof-2.json... */
static bool set_name(char path[PATH_MAX], const char *log,
	enum gp_file_kind kind, int choice) {
	const char *suffix = kinds[kind].suffix;
	return choice == 0
		? set_path(path, "%.*s%s", stem_length(log), log, suffix)
		: set_path(path, "%s.gpuprof-%d%s", log, choice, suffix);
}

bool gp_capture_file_usual_name(
	char path[PATH_MAX], const char *log, enum gp_file_kind kind) {
	return set_name(path, log, kind, 0);
}

/* Opening a pipe or a device can have effects, so only plain files are. */
static int open_plain_file(const char *path) {
	struct stat status;
	return stat(path, &status) == 0 && S_ISREG(status.st_mode)
		? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
		: -1;
}

bool gp_capture_fd_is(const struct gp_fd *fd, enum gp_file_kind kind) {
	char start[256] = "";
	int matched = 0;
	if (pread(fd->number, start, sizeof(start) - 1, 0) > 0) {
		sscanf(start, kinds[kind].start, &matched);
	}
	return matched > 0;
}

bool gp_capture_file_is(const char *path, enum gp_file_kind kind) {
	struct gp_fd file;
	bool is_ours = gp_fd_adopt(&file, open_plain_file(path)) &&
		gp_capture_fd_is(&file, kind);
	gp_fd_close(&file);
	return is_ours;
}

/* The last name first: the writer goes on to it when it loses an earlier. */
bool gp_capture_file_find(
	char path[PATH_MAX], const char *log, enum gp_file_kind kind) {
	for (int choice = NAMES_PER_FILE - 1; choice >= 0; choice--) {
		if (set_name(path, log, kind, choice) &&
			gp_capture_file_is(path, kind)) {
			return true;
		}
	}
	return false;
}

bool gp_capture_file_create(char path[PATH_MAX], struct gp_fd *fd,
	const char *log, enum gp_file_kind kind) {
	for (int choice = 0; choice < NAMES_PER_FILE; choice++) {
		if (set_name(path, log, kind, choice) &&
			gp_fd_adopt(fd,
				open(path, CREATE | O_RDWR | O_EXCL, 0666))) {
			return true;
		}
		if (errno != EEXIST) {
			break;
		}
	}
	return false;
}

/*
 * The older kind of lock ends when the game closes any descriptor of the file,
 * but is all that Linux has before 3.15. Old glibc has no fcntl64.
 */
void gp_capture_mark_in_use(const struct gp_fd *fd) {
	struct flock lock = {.l_type = F_WRLCK};
	if (syscall(SYS_fcntl64, fd->number, F_OFD_SETLK, &lock) != 0) {
		fcntl(fd->number, F_SETLK, &lock);
	}
}

static bool is_in_use(const char *path) {
	struct flock lock = {.l_type = F_RDLCK};
	struct gp_fd file;
	bool locked = gp_fd_adopt(&file, open_plain_file(path)) &&
		fcntl(file.number, F_GETLK, &lock) == 0 &&
		lock.l_type != F_UNLCK;
	gp_fd_close(&file);
	return locked;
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

/* The logs x and x.csv would share their other files. */
static bool has_namesake(const char *log) {
	char other[PATH_MAX];
	int stem = stem_length(log);
	return set_path(other, "%.*s%s", stem, log, log[stem] ? "" : ".csv") &&
		gp_capture_file_is(other, GP_FILE_LOG);
}

static bool is_taken(const char *log) {
	bool is_foreign = exists(log) && !is_empty_file(log) &&
		!gp_capture_file_is(log, GP_FILE_LOG);
	if (is_foreign) {
		gp_log("%s is not a log that gpuprof wrote, so it stays as it is",
			log);
	}
	return is_foreign || is_in_use(log) || has_namesake(log);
}

static bool is_unused_name(const char *log) {
	char path[PATH_MAX];
	bool unused = !exists(log);
	for (enum gp_file_kind kind = GP_FILE_SIDECAR;
		unused && kind < GP_FILE_KINDS; kind++) {
		unused = !gp_capture_file_find(path, log, kind) &&
			set_name(path, log, kind, 0) && !exists(path);
	}
	return unused;
}

static bool insert_number(
	char out[PATH_MAX], const char *log, char mark, int number) {
	int stem = stem_length(log);
	return set_path(out, "%.*s%c%d%s", stem, log, mark, number, log + stem);
}

static bool choose_numbered_name(char moved[PATH_MAX], const char *log) {
	for (int number = 1; number < MAX_EARLIER_CAPTURES; number++) {
		if (!insert_number(moved, log, '.', number)) {
			return false;
		}
		if (is_unused_name(moved)) {
			return true;
		}
	}
	errno = EEXIST;
	return false;
}

/* All of a capture's files move together, even if the log itself is gone. */
static bool move_aside(const char *log) {
	char moved[PATH_MAX], from[PATH_MAX], to[PATH_MAX];
	if (!choose_numbered_name(moved, log)) {
		return false;
	}
	if (gp_capture_file_is(log, GP_FILE_LOG)) {
		if (rename(log, moved) != 0) {
			return false;
		}
		gp_log("kept the earlier %s as %s", log, moved);
	}
	for (enum gp_file_kind kind = GP_FILE_SIDECAR; kind < GP_FILE_KINDS;
		kind++) {
		for (int choice = 0; choice < NAMES_PER_FILE; choice++) {
			if (set_name(from, log, kind, choice) &&
				set_name(to, moved, kind, choice) &&
				gp_capture_file_is(from, kind) && !exists(to) &&
				rename(from, to) != 0) {
				return false;
			}
		}
	}
	return true;
}

static bool claim_locked(char path[PATH_MAX], struct gp_fd *fd) {
	/* Games in different containers can share a pid. */
	while (is_taken(path)) {
		char own[PATH_MAX];
		if (!insert_number(own, path, '-', (int)getpid())) {
			return false;
		}
		memcpy(path, own, PATH_MAX);
	}
	if (!move_aside(path) ||
		!gp_fd_adopt(
			fd, open(path, CREATE | O_WRONLY | O_APPEND, 0666))) {
		return false;
	}
	gp_capture_mark_in_use(fd);
	return true;
}

/* Games that start together take turns, by a lock on the folder. */
bool gp_capture_claim(char path[PATH_MAX], struct gp_fd *fd) {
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
