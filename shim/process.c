/* This runs in every process that a launcher starts, so it does very little. */
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "shim/main_thread.h"
#include "shim/process.h"
#include "shim/session.h"
#include "util/clock.h"

static struct gp_process process;

static void start_child(void) {
	process.started_ns = gp_now_ns();
	gp_main_thread_init();
	gp_session_abandon();
}

/* Another library's constructor may have drawn before this one runs. */
__attribute__((constructor)) static void start_process(void) {
	if (process.started_ns != 0) {
		return;
	}
	int saved_errno = errno;
	process.started_ns = gp_now_ns();
	gp_settings_note_start(getcwd(process.folder, sizeof(process.folder)));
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
