#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fd.h"

static int lowest_private_number(void) {
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur > 1024) {
		limit.rlim_cur = 1024;
	}
	return (int)(limit.rlim_cur - limit.rlim_cur / 8);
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
	struct stat status;
	if (fstat(number, &status) != 0) {
		return false;
	}
	*fd = (struct gp_fd){number, true, status.st_dev, status.st_ino};
	return true;
}

bool gp_fd_is_intact(const struct gp_fd *fd) {
	struct stat status;
	return fd->open && fstat(fd->number, &status) == 0 &&
		status.st_dev == fd->device && status.st_ino == fd->inode;
}

void gp_fd_close(struct gp_fd *fd) {
	if (gp_fd_is_intact(fd)) {
		close(fd->number);
	}
	fd->number = -1;
	fd->open = false;
}
