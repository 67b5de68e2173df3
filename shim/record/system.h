#ifndef GP_SHIM_RECORD_SYSTEM_H
#define GP_SHIM_RECORD_SYSTEM_H

#include <stdint.h>

#define GP_SYSTEM_TEXT_MAX 128

/* The machine that a log was made on. What is unknown is empty, or 0. */
struct gp_system {
	char cpu[GP_SYSTEM_TEXT_MAX];
	char name[GP_SYSTEM_TEXT_MAX]; /* of the distribution */
	char kernel[GP_SYSTEM_TEXT_MAX];
	uint64_t ram_bytes;
};

/* It only reads files, which a sandbox can refuse without ending the game. */
void gp_system_read(struct gp_system *system);

#endif
