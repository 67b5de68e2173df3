#include <sys/stat.h>

#include "cli/common/path.h"

bool gp_is_same_file(const char *a, const char *b) {
	struct stat first, second;
	return stat(a, &first) == 0 && stat(b, &second) == 0 &&
		first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool gp_is_regular_file(const char *path) {
	struct stat status;
	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}
