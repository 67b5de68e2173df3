#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/sidecar.h"
#include "cli/common/output.h"
#include "cli/common/path.h"
#include "util/log.h"

static bool is_part_of(const char *path, const char *log_path) {
	char *sidecar = gp_capture_sidecar_path(log_path);
	bool same = gp_is_same_file(path, log_path) ||
		gp_is_same_file(path, sidecar);
	free(sidecar);
	return same;
}

/* 'gpuprof report --html *.csv' names a log as the output. */
static bool is_a_log(const char *path) {
	static const char header[] = "frame,surface,time_s,";
	char start[sizeof(header)] = "";
	FILE *file = fopen(path, "re");
	if (!file) {
		return false;
	}
	bool is_log =
		fgets(start, sizeof(start), file) && strcmp(start, header) == 0;
	fclose(file);
	return is_log;
}

static bool may_replace(const char *path, const char *log_path) {
	if (log_path && is_part_of(path, log_path)) {
		gp_log("%s is part of the capture; choose another name for the output",
			path);
		return false;
	}
	if (is_a_log(path)) {
		gp_log("%s is a log; choose another name for the output", path);
		return false;
	}
	return true;
}

FILE *gp_output_open(const char *path, const char *log_path) {
	if (strcmp(path, "-") == 0) {
		return stdout;
	}
	if (gp_is_regular_file(path) && !may_replace(path, log_path)) {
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
