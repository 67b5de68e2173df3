#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "util/array.h"
#include "util/hash.h"
#include "util/log.h"

#define PREFIX "gpuprof: "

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

/* A closed pipe on standard error must not kill the game. */
static void write_without_sigpipe(const char *text, size_t length) {
	sigset_t pipe_signal, old_mask, pending;
	sigemptyset(&pipe_signal);
	sigaddset(&pipe_signal, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &pipe_signal, &old_mask);
	sigpending(&pending);
	if (write(STDERR_FILENO, text, length) < 0 && errno == EPIPE &&
		!sigismember(&pending, SIGPIPE)) {
		sigtimedwait(&pipe_signal, NULL, &(struct timespec){0});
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

	for (; line[length] != '\0'; length++) {
		unsigned char byte = (unsigned char)line[length];
		/* U+0080 to U+009F steer a terminal as escape sequences do. */
		if (byte == 0xc2 && (line[length + 1] & 0xe0) == 0x80) {
			line[length++] = '?';
			line[length] = '?';
		} else if (byte < ' ' || byte == 0x7f) {
			line[length] = '?';
		}
	}
	if (is_first_time(line)) {
		line[length] = '\n';
		write_without_sigpipe(line, length + 1);
	}
	errno = saved_errno;
}
