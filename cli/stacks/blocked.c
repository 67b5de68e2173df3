#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/process.h"
#include "cli/stacks/blocked.h"
#include "counters/util/array.h"

#if defined(__x86_64__) || defined(__i386__)
#define ARCH_32_BIT SCMP_ARCH_X86
#else
#define ARCH_32_BIT SCMP_ARCH_ARM
#endif

/* The calls that have a file, and the argument that names it. */
static const struct {
	const char *calls;
	unsigned argument;
	bool is_path;
} file_arguments[] = {
	{" read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2"
	 " fsync fdatasync ftruncate ftruncate64 fallocate getdents64 flock fcntl"
	 " fcntl64 ioctl sendfile copy_file_range ",
		0, false},
	{" open creat stat stat64 lstat lstat64 access unlink rename mkdir ", 0,
		true},
	{" openat openat2 newfstatat fstatat64 statx faccessat faccessat2 unlinkat"
	 " renameat renameat2 mkdirat ",
		1, true},
};

static int open_entry(pid_t process, pid_t thread, const char *name) {
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", (int)process,
		(int)thread, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

void gp_blocked_open(struct gp_blocked *blocked, pid_t process, pid_t thread) {
	*blocked = (struct gp_blocked){
		.thread = thread,
		.call_fd = open_entry(process, thread, "syscall"),
		.schedule_fd = open_entry(process, thread, "schedstat"),
	};
}

void gp_blocked_close(struct gp_blocked *blocked) {
	close(blocked->call_fd);
	close(blocked->schedule_fd);
}

static enum gp_look read_state(
	const struct gp_blocked *blocked, struct gp_blocked_state *state) {
	*state = (struct gp_blocked_state){0};
	if (pread(blocked->call_fd, state->call, sizeof(state->call) - 1, 0) <
		0) {
		return errno == ESRCH ? GP_LOOK_ENDED : GP_LOOK_REFUSED;
	}
	if (state->call[0] == 'r') {
		return GP_LOOK_RUNNING;
	}
	/* It counts the thread's turns on a core. Some kernels lack it. */
	if (pread(blocked->schedule_fd, state->schedule,
		    sizeof(state->schedule) - 1, 0) < 0) {
		state->schedule[0] = '\0';
	}
	return GP_LOOK_BLOCKED;
}

/* A home folder's own name is its owner's. */
static const char *shorten(char *path) {
	for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';
		end--) {
		path[end - 1] = '\0';
	}
	const char *name = basename(path), *home = getenv("HOME");
	bool is_home = (home && strcmp(name, basename(home)) == 0) ||
		(name == path + strlen("/home/") &&
			strncmp(path, "/home/", strlen("/home/")) == 0);
	return is_home && *name ? "~" : name;
}

static void name_file(
	pid_t thread, uint64_t argument, bool is_path, struct gp_wait *wait) {
	char path[PATH_MAX] = "", link[64];
	snprintf(link, sizeof(link), "/proc/%d/fd/%d", (int)thread,
		(int)argument);
	if (is_path) {
		gp_process_copy(thread, argument, path, sizeof(path) - 1);
	} else if (readlink(link, path, sizeof(path) - 1) > 0 &&
		path[0] != '/') {
		/* "pipe:[1234]" is the same wait whatever its number. */
		snprintf(wait->file, sizeof(wait->file), "[%.*s]",
			(int)strcspn(path, ":"), path);
		return;
	}
	snprintf(wait->file, sizeof(wait->file), "%.*s", NAME_MAX,
		shorten(path));
}

static void name_wait(pid_t thread, bool is_32_bit, int number,
	const uint64_t *arguments, struct gp_wait *wait) {
	char *name = seccomp_syscall_resolve_num_arch(
		is_32_bit ? ARCH_32_BIT : SCMP_ARCH_NATIVE, number);
	if (name) {
		snprintf(wait->call, sizeof(wait->call), "%s", name);
	} else {
		snprintf(wait->call, sizeof(wait->call), "system call %d",
			number);
	}
	free(name);
	char word[sizeof(wait->call) + 2];
	snprintf(word, sizeof(word), " %s ", wait->call);
	for (size_t i = 0; i < GP_LENGTH(file_arguments); i++) {
		if (strstr(file_arguments[i].calls, word)) {
			name_file(thread, arguments[file_arguments[i].argument],
				file_arguments[i].is_path, wait);
		}
	}
}

/* "NUMBER", six arguments unless that is -1, then "SP PC". */
static void take_snapshot(pid_t thread, const char *text, bool is_32_bit,
	struct gp_snapshot *snapshot, struct gp_wait *wait) {
	char *end;
	int number = (int)strtol(text, &end, 10);
	uint64_t values[8];
	size_t count = number < 0 ? 2 : GP_LENGTH(values);
	for (size_t i = 0; i < count; i++) {
		values[i] = strtoull(end, &end, 16);
	}
	snapshot->sp = values[count - 2];
	snapshot->pc = values[count - 1];
	snapshot->register_count = 0;
	snapshot->stack_size = gp_process_copy(
		thread, snapshot->sp, snapshot->stack, sizeof(snapshot->stack));
	*wait = (struct gp_wait){0};
	if (number >= 0) {
		name_wait(thread, is_32_bit, number, values, wait);
	}
}

enum gp_look gp_blocked_look(struct gp_blocked *blocked, bool is_32_bit,
	struct gp_snapshot *snapshot, struct gp_wait *wait) {
	struct gp_blocked_state before, after;
	enum gp_look look = read_state(blocked, &before);
	if (look != GP_LOOK_BLOCKED) {
		return look;
	}
	if (before.schedule[0] != '\0' &&
		memcmp(&before, &blocked->last, sizeof(before)) == 0) {
		return GP_LOOK_STILL_BLOCKED;
	}
	take_snapshot(blocked->thread, before.call, is_32_bit, snapshot, wait);
	read_state(blocked, &after);
	/* If it ran meanwhile, the bytes may be of two different stacks. */
	if (memcmp(&before, &after, sizeof(before)) != 0 || snapshot->pc == 0) {
		return GP_LOOK_RUNNING;
	}
	blocked->last = before;
	return GP_LOOK_BLOCKED;
}
