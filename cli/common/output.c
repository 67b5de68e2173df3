#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include "cli/common/output.h"
#include "cli/common/path.h"
#include "counters/util/capture_file.h"
#include "counters/util/log.h"

static bool is_part_of(const char *path, const char *log) {
	char sidecar[PATH_MAX];
	return gp_is_same_file(path, log) ||
		(gp_capture_file_usual_name(sidecar, log, GP_FILE_SIDECAR) &&
			gp_is_same_file(path, sidecar));
}

bool gp_output_is_allowed(const char *path, const char *log_path) {
	if (strcmp(path, "-") == 0 || !gp_is_regular_file(path)) {
		return true;
	}
	if (log_path && is_part_of(path, log_path)) {
		gp_log("%s is part of the capture; choose another name for the output",
			path);
		return false;
	}
	/* 'gpuprof report --html *.csv' names a log as the output. */
	for (enum gp_file_kind kind = 0; kind < GP_FILE_KINDS; kind++) {
		if (gp_capture_file_is(path, kind)) {
			gp_log("%s is %s; choose another name for the output",
				path,
				kind == GP_FILE_LOG ? "a log"
						    : "part of a capture");
			return false;
		}
	}
	return true;
}

FILE *gp_output_open(const char *path, const char *log_path) {
	if (strcmp(path, "-") == 0) {
		return stdout;
	}
	if (!gp_output_is_allowed(path, log_path)) {
		return NULL;
	}
	FILE *file = fopen(path, "we");
	if (!file) {
		gp_log("cannot write %s: %s", path, strerror(errno));
	}
	return file;
}

FILE *gp_output_open_page(const char *path, const char *log_path) {
	/* 'gpuprof report --html *.csv' may name another tool's log. */
	if (fnmatch("*.csv", path, FNM_CASEFOLD) == 0 &&
		gp_is_regular_file(path) && !gp_is_same_file(path, log_path)) {
		gp_log("%s is a log; choose another name for the output", path);
		return NULL;
	}
	return gp_output_open(path, log_path);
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
