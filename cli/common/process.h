#ifndef GP_CLI_COMMON_PROCESS_H
#define GP_CLI_COMMON_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* What /proc says of another process. Times are in its clock ticks. */
struct gp_process_info {
	pid_t pid, parent, session;
	char name[16];
	bool waits_for_disk;
	uint64_t started, cpu_time;
};

/* False if it has ended. */
bool gp_process_read(struct gp_process_info *process, pid_t pid);

bool gp_process_lives(pid_t pid, uint64_t started);

/* Now, on the clock of `started`. */
uint64_t gp_process_clock(void);

/* Our living descendants that started at `since` or later. Free the list. */
struct gp_process_info *gp_process_descendants(uint64_t since, size_t *count);

/* Our id for the thread that the process knows as `id`; negative if none. */
pid_t gp_process_find_thread(pid_t pid, pid_t id);

/* Reads its memory up to the first missing page, and returns how much. */
size_t gp_process_copy(pid_t pid, uint64_t address, void *out, size_t size);

struct gp_libraries {
	bool shim, gl, vulkan;
};

/* Those that it has loaded. */
struct gp_libraries gp_process_libraries(pid_t pid);

#endif
