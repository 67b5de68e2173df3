#ifndef GP_COUNTERS_UTIL_FD_H
#define GP_COUNTERS_UTIL_FD_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/*
 * A descriptor kept inside someone else's process. It sits far above the
 * numbers that the game gets, and remembers its file, because the game may
 * close it and open something else under the same number. All zero is closed.
 */
struct gp_fd {
	int number;
	bool open;
	uint64_t device, inode;
};

/* Takes over `number`. False, with errno kept, if it is negative. */
bool gp_fd_adopt(struct gp_fd *fd, int number);

/* Remembers one that the process inherited, which must never be closed. */
void gp_fd_note_inherited(struct gp_fd *fd, int number);

bool gp_fd_is_of(const struct gp_fd *fd, const struct stat *file);

/* Whether the descriptor is still ours. Ask before each use. */
bool gp_fd_is_intact(const struct gp_fd *fd);

/* Closes the descriptor if it is still ours. */
void gp_fd_close(struct gp_fd *fd);

#endif
