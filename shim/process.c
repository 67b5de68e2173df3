/* This runs in every process that a launcher starts, so it does very little. */
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "shim/main_thread.h"
#include "shim/process.h"
#include "shim/session.h"
#include "util/clock.h"

#define OUTPUT_VARIABLE "GPUPROF_OUTPUT="

static struct gp_process process;

static void start_child(void) {
	process.started_ns = gp_now_ns();
	gp_main_thread_init();
	gp_session_abandon();
}

/*
 * A launcher may change folder before it starts the game, so a relative path
 * is pinned here for the children. The entry is replaced in place because
 * shells bring their own setenv, which does not work before main.
 */
static void pin_output_path(void) {
	static char pinned[sizeof(OUTPUT_VARIABLE) + 2 * PATH_MAX];
	for (char **entry = environ; entry && *entry; entry++) {
		if (**entry != 'G' ||
			strncmp(*entry, OUTPUT_VARIABLE,
				strlen(OUTPUT_VARIABLE)) != 0) {
			continue;
		}
		const char *path = *entry + strlen(OUTPUT_VARIABLE);
		if (path[0] != '\0' && path[0] != '/' &&
			!gp_output_is_none(path) && strlen(path) < PATH_MAX) {
			char *end = stpcpy(stpcpy(pinned, OUTPUT_VARIABLE),
				process.folder);
			stpcpy(stpcpy(end, "/"), path);
			*entry = pinned;
		}
		return;
	}
}

/* Another library's constructor may have drawn before this one runs. */
__attribute__((constructor)) static void start_process(void) {
	if (process.started_ns != 0) {
		return;
	}
	int saved_errno = errno;
	process.started_ns = gp_now_ns();
	if (getcwd(process.folder, sizeof(process.folder))) {
		pin_output_path();
	}
	gp_main_thread_init();
	pthread_atfork(NULL, NULL, start_child);
	errno = saved_errno;
}

const struct gp_process *gp_process(void) {
	start_process();
	return &process;
}

const char *gp_process_name(void) {
	const char *name = program_invocation_name;
	for (const char *c = name; *c != '\0'; c++) {
		name = *c == '/' || *c == '\\' ? c + 1 : name;
	}
	return name;
}
