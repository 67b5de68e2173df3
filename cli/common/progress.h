#ifndef GP_CLI_COMMON_PROGRESS_H
#define GP_CLI_COMMON_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* A line on standard error, if that is a terminal, once work takes a while. */
struct gp_progress {
	const char *verb; /* "reading" */
	uint64_t total; /* 0 if not known */
	int64_t next_ns;
	bool shown;
};

struct gp_progress gp_progress_start(const char *verb, uint64_t total);
void gp_progress_update(struct gp_progress *progress, uint64_t done);

/* Erases the line. Call it before printing anything else. */
void gp_progress_clear(struct gp_progress *progress);

#endif
