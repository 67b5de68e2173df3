#ifndef GP_CLI_STACKS_SNAPSHOT_H
#define GP_CLI_STACKS_SNAPSHOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that a perf sample can hold. A deeper stack is cut. */
#define GP_STACK_BYTES 65024

/* A thread at one moment. It holds the game's secrets, so it is never saved. */
struct gp_snapshot {
	int64_t ns;
	uint64_t pc, sp;
	uint64_t registers[32]; /* by their DWARF numbers */
	unsigned register_count; /* 0 if only pc and sp are known */
	size_t stack_size;
	uint8_t stack[GP_STACK_BYTES]; /* from sp on */
};

#endif
