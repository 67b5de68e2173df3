#include <errno.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "shim/record/process.h"

static struct gp_process process;

const struct gp_process *gp_process(void) {
	if (process.started_ns == 0) {
		process.started_ns = gp_now_ns();
		if (!getcwd(process.folder, sizeof(process.folder))) {
			process.folder[0] = '\0';
		}
	}
	return &process;
}

void gp_process_forked(void) {
	process.started_ns = gp_now_ns();
}

const char *gp_process_name(void) {
	const char *name = program_invocation_name;
	for (const char *c = name; *c != '\0'; c++) {
		name = *c == '/' || *c == '\\' ? c + 1 : name;
	}
	return name;
}

uint32_t gp_thread_serial(void) {
	static _Atomic uint32_t threads;
	static _Thread_local uint32_t serial;
	if (serial == 0) {
		serial = ++threads;
	}
	return serial;
}
