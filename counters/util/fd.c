#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "counters/util/fd.h"

static int lowest_private_number(void) {
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur > 1024) {
		limit.rlim_cur = 1024;
	}
	return (int)(limit.rlim_cur - limit.rlim_cur / 8);
}

static bool note(struct gp_fd *fd, int number) {
	struct stat status;
	if (fstat(number, &status) != 0) {
		return false;
	}
	*fd = (struct gp_fd){.number = number,
		.open = true,
		.device = status.st_dev,
		.inode = status.st_ino};
	return true;
}

bool gp_fd_adopt(struct gp_fd *fd, int number) {
	*fd = (struct gp_fd){.number = -1};
	if (number < 0) {
		return false;
	}
	int moved = fcntl(number, F_DUPFD_CLOEXEC, lowest_private_number());
	if (moved >= 0) {
		close(number);
		number = moved;
	}
	return note(fd, number);
}

void gp_fd_note_inherited(struct gp_fd *fd, int number) {
	*fd = (struct gp_fd){.number = number};
	/* With FD_CLOEXEC, it is a file that an earlier constructor opened. */
	if (fcntl(number, F_GETFD) == 0) {
		note(fd, number);
	}
}

bool gp_fd_is_of(const struct gp_fd *fd, const struct stat *file) {
	return fd->open && file->st_dev == fd->device &&
		file->st_ino == fd->inode;
}

bool gp_fd_is_intact(const struct gp_fd *fd) {
	struct stat status;
	return fd->open && fstat(fd->number, &status) == 0 &&
		gp_fd_is_of(fd, &status);
}

void gp_fd_close(struct gp_fd *fd) {
	if (gp_fd_is_intact(fd)) {
		close(fd->number);
	}
	fd->number = -1;
	fd->open = false;
}
