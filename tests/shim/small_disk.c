/* A stand-in for a disk that is full once any .csv has 5,000 bytes. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROOM 5000

ssize_t write(int fd, const void *data, size_t size) {
	char link[32], path[PATH_MAX] = "";
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	struct stat status;
	if (readlink(link, path, sizeof(path) - 1) > 0 &&
		strstr(path, ".csv") && fstat(fd, &status) == 0) {
		size_t room = ROOM - status.st_size;
		if (room == 0) {
			errno = ENOSPC;
			return -1;
		}
		size = size < room ? size : room;
	}
	return syscall(SYS_write, fd, data, size);
}
