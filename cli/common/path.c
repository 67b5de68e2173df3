#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/memory.h"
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

char *gp_path_of_handle(const char *handle, const char *announced) {
	char now[PATH_MAX] = "";
	if (readlink(handle, now, sizeof(now) - 1) < 0) {
		return NULL;
	}
	const char *file = basename(announced);
	char *beside = gp_format(
		"%.*s%s", (int)(file - announced), announced, basename(now));
	const char *names[] = {announced, beside, now, basename(now), NULL};
	char *found = NULL;
	for (size_t i = 0; names[i] && !found; i++) {
		if (gp_is_same_file(names[i], handle)) {
			found = gp_format("%s", names[i]);
		}
	}
	free(beside);
	return found;
}
