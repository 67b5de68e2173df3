#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "counters/util/fd.h"
#include "counters/util/hash.h"
#include "counters/util/log.h"
#include "counters/util/text.h"

#define PREFIX "gpuprof: "

static bool is_in_game;
static struct gp_fd standard_error;

void gp_log_enter_game(void) {
	is_in_game = true;
	gp_fd_note_inherited(&standard_error, STDERR_FILENO);
}

static bool is_first_time(const char *text) {
	static _Atomic uint32_t printed[256];
	uint32_t hash = gp_hash_text(text) | 1;
	for (size_t i = 0; i < GP_LENGTH(printed); i++) {
		uint32_t seen = 0;
		if (atomic_compare_exchange_strong(&printed[i], &seen, hash)) {
			return true;
		}
		if (seen == hash) {
			return false;
		}
	}
	return true;
}

static ssize_t write_without_waiting(const char *text, size_t length) {
	struct stat status;
	if (fstat(STDERR_FILENO, &status) != 0 ||
		!gp_fd_is_of(&standard_error, &status) ||
		poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) == 0) {
		return 0;
	}
	if (S_ISSOCK(status.st_mode)) {
		return send(STDERR_FILENO, text, length, MSG_DONTWAIT);
	}
	/*
	 * Another writer may fill a pipe after the poll. O_NONBLOCK on the
	 * game's own descriptor would show, so it goes on a second opening.
	 */
	struct gp_fd own = {0};
	if (!S_ISREG(status.st_mode)) {
		gp_fd_adopt(&own,
			open("/proc/self/fd/2",
				O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
	}
	bool has_own = gp_fd_is_of(&own, &status);
	ssize_t written =
		write(has_own ? own.number : STDERR_FILENO, text, length);
	int error = errno;
	gp_fd_close(&own);
	errno = error;
	return written;
}

/* A closed pipe, a limit on file size and 'stty tostop' each raise one. */
static void write_without_signals(const char *text, size_t length) {
	sigset_t signals, old_mask, pending;
	sigemptyset(&signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigaddset(&signals, SIGTTOU);
	pthread_sigmask(SIG_BLOCK, &signals, &old_mask);
	sigpending(&pending);
	ssize_t written = is_in_game ? write_without_waiting(text, length)
				     : write(STDERR_FILENO, text, length);
	int raised = errno == EFBIG ? SIGXFSZ : SIGPIPE;
	if (written < 0 && (errno == EPIPE || errno == EFBIG) &&
		!sigismember(&pending, raised)) {
		sigemptyset(&signals);
		sigaddset(&signals, raised);
		sigtimedwait(&signals, NULL, &(struct timespec){0});
	}
	pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
}

void gp_log(const char *format, ...) {
	int saved_errno = errno;
	char line[2048] = PREFIX;
	size_t length = sizeof(PREFIX) - 1;

	va_list arguments;
	va_start(arguments, format);
	vsnprintf(line + length, sizeof(line) - length, format, arguments);
	va_end(arguments);

	while (line[length] != '\0') {
		struct gp_character next = gp_character_at(line + length);
		if (!next.is_plain) {
			memset(line + length, '?', next.length);
		}
		length += next.length;
	}
	if (is_first_time(line)) {
		line[length] = '\n';
		write_without_signals(line, length + 1);
	}
	errno = saved_errno;
}
