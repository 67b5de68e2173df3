#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/common/process.h"
#include "counters/util/clock.h"

static FILE *open_entry(pid_t pid, const char *name) {
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/%s", (int)pid, name);
	return fopen(path, "re");
}

bool gp_process_read(struct gp_process_info *process, pid_t pid) {
	char text[1024] = "";
	FILE *file = open_entry(pid, "stat");
	if (!file) {
		return false;
	}
	size_t length = fread(text, 1, sizeof(text) - 1, file);
	fclose(file);
	/* The name is in brackets, and may itself hold any. */
	const char *name = strchr(text, '('), *end = memrchr(text, ')', length);
	if (!name || !end) {
		return false;
	}
	*process = (struct gp_process_info){.pid = pid};
	snprintf(process->name, sizeof(process->name), "%.*s",
		(int)(end - name - 1), name + 1);
	char state = 'X';
	uint64_t user = 0, kernel = 0, threads = 0;
	sscanf(end,
		") %c %d %*s %d %*s %*s %*s %*s %*s %*s %*s %" SCNu64
		" %" SCNu64 " %*s %*s %*s %*s %" SCNu64 " %*s %" SCNu64,
		&state, &process->parent, &process->session, &user, &kernel,
		&threads, &process->started);
	process->cpu_time = user + kernel;
	process->waits_for_disk = state == 'D';
	/* A game may end its main thread and play on. */
	return threads > 1 || (state != 'Z' && state != 'X');
}

bool gp_process_lives(pid_t pid, uint64_t started) {
	struct gp_process_info process;
	return gp_process_read(&process, pid) && process.started == started;
}

uint64_t gp_process_clock(void) {
	return (uint64_t)(gp_clock_ns(CLOCK_BOOTTIME) /
		(GP_NS_PER_S / sysconf(_SC_CLK_TCK)));
}

static bool is_descendant(pid_t pid) {
	struct gp_process_info process;
	for (; gp_process_read(&process, pid); pid = process.parent) {
		if (process.parent == getpid()) {
			return true;
		}
	}
	return false;
}

struct gp_process_info *gp_process_descendants(uint64_t since, size_t *count) {
	struct gp_process_info *list = NULL, process;
	*count = 0;
	DIR *folder = opendir("/proc");
	if (!folder) {
		return NULL;
	}
	for (struct dirent *entry; (entry = readdir(folder));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		if (pid > 0 && gp_process_read(&process, pid) &&
			process.started >= since && is_descendant(pid)) {
			GP_PUSH(list, *count, process);
		}
	}
	closedir(folder);
	return list;
}

struct gp_libraries gp_process_libraries(pid_t pid) {
	struct gp_libraries loaded = {0};
	FILE *maps = open_entry(pid, "maps");
	if (!maps) {
		return loaded;
	}
	for (char line[4200]; fgets(line, sizeof(line), maps);) {
		loaded.shim |= strstr(line, "/libgpuprof.so") != NULL;
		loaded.vulkan |= strstr(line, "/libvulkan") != NULL;
		loaded.gl |= strstr(line, "/libGL") ||
			strstr(line, "/libEGL") || strstr(line, "/libmali");
	}
	fclose(maps);
	return loaded;
}

/* The last on the line is the one in the innermost sandbox. */
static pid_t read_own_id(pid_t thread) {
	FILE *file = open_entry(thread, "status");
	pid_t id = thread;
	for (char line[256]; file && fgets(line, sizeof(line), file);) {
		if (strncmp(line, "NSpid:\t", strlen("NSpid:\t")) == 0) {
			id = (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
		}
	}
	if (file) {
		fclose(file);
	}
	return id;
}

pid_t gp_process_find_thread(pid_t pid, pid_t id) {
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/task", (int)pid);
	DIR *threads = opendir(path);
	pid_t found = -1;
	for (const struct dirent *entry;
		threads && found < 0 && (entry = readdir(threads));) {
		pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
		found = thread > 0 && read_own_id(thread) == id ? thread : -1;
	}
	if (threads) {
		closedir(threads);
	}
	return found;
}

size_t gp_process_copy(pid_t pid, uint64_t address, void *out, size_t size) {
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is not followed */
	struct iovec from = {(void *)(uintptr_t)address, size};
	ssize_t length = process_vm_readv(
		pid, &(struct iovec){out, size}, 1, &from, 1, 0);
	return length > 0 ? (size_t)length : 0;
}
