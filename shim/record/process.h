#ifndef GP_SHIM_RECORD_PROCESS_H
#define GP_SHIM_RECORD_PROCESS_H

#include <limits.h>
#include <stdint.h>

/* What must be noted as the process starts, since the game can change it. */
struct gp_process {
	int64_t started_ns;
	char folder[PATH_MAX]; /* empty if it has been removed */
};

/* The first call notes it. */
const struct gp_process *gp_process(void);
void gp_process_forked(void);

/* The program's name with no folder, Unix's or, under Wine, Windows'. */
const char *gp_process_name(void);

/* The calling thread's number. Unlike its id, it is never used again. */
uint32_t gp_thread_serial(void);

#endif
