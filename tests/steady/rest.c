#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#include "tests/steady/rest.h"

#define SLEEPS "\nvoluntary_ctxt_switches:"
#define AWAKE (-1)

/* How often the thread has fallen asleep, or AWAKE. */
static long count_sleeps(DIR *threads, int id) {
	char path[32], status[8192];
	snprintf(path, sizeof(path), "%d/status", id);
	int file = openat(dirfd(threads), path, O_RDONLY | O_CLOEXEC);
	if (file < 0) {
		return AWAKE; /* it has only just ended */
	}
	ssize_t length = read(file, status, sizeof(status) - 1);
	close(file);
	status[length > 0 ? length : 0] = '\0';
	const char *sleeps = strstr(status, SLEEPS);
	return sleeps && strstr(status, "\nState:\tS")
		? atol(sleeps + strlen(SLEEPS))
		: AWAKE;
}

static long count_all_sleeps(DIR *threads) {
	long sum = 0;
	rewinddir(threads);
	for (const struct dirent *entry; (entry = readdir(threads));) {
		int id = atoi(entry->d_name);
		long sleeps = id == 0 || id == gettid()
			? 0
			: count_sleeps(threads, id);
		if (sleeps == AWAKE) {
			return AWAKE;
		}
		sum += sleeps;
	}
	return sum;
}

/* It looks twice, since one thread may wake another behind its back. */
void await_other_threads(void) {
	DIR *threads = opendir("/proc/self/task");
	if (!threads) {
		perror("/proc/self/task");
		abort();
	}
	for (;;) {
		long sleeps = count_all_sleeps(threads);
		if (sleeps != AWAKE && sleeps == count_all_sleeps(threads)) {
			break;
		}
		/* A real pause, even on the steady clock. */
		select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = 100});
	}
	closedir(threads);
}
