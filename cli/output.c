#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/capture/sidecar.h"
#include "cli/output.h"
#include "cli/path.h"
#include "util/log.h"

static bool is_part_of(const char *path, const char *log_path) {
	char *sidecar = gp_capture_sidecar_path(log_path);
	bool same = gp_is_same_file(path, log_path) ||
		gp_is_same_file(path, sidecar);
	free(sidecar);
	return same;
}

FILE *gp_output_open(const char *path, const char *log_path) {
	if (strcmp(path, "-") == 0) {
		return stdout;
	}
	if (log_path && gp_is_regular_file(path) &&
		is_part_of(path, log_path)) {
		gp_log("%s is part of the capture; choose another name for the output",
			path);
		return NULL;
	}
	FILE *file = fopen(path, "we");
	if (!file) {
		gp_log("cannot write %s: %s", path, strerror(errno));
	}
	return file;
}

bool gp_output_close(FILE *file, const char *path) {
	/* main() checks standard output. */
	if (file == stdout) {
		return true;
	}
	bool failed = ferror(file);
	if (fclose(file) != 0 || failed) {
		gp_log("cannot write %s: %s", path, strerror(errno));
		return false;
	}
	return true;
}
