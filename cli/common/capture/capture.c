#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/capture.h"
#include "cli/common/capture/format.h"
#include "cli/common/capture/sidecar.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "util/capture_file.h"
#include "util/log.h"

/* A log that was deleted in play leaves its sidecar to say so. */
static void explain_missing(const char *path) {
	int error = errno;
	char sidecar[PATH_MAX];
	struct gp_capture *capture = gp_alloc(1, sizeof(*capture));
	capture->path = gp_format("%s", path);
	if (error == ENOENT &&
		gp_capture_file_find(sidecar, path, GP_FILE_SIDECAR)) {
		gp_capture_load_sidecar(capture);
	}
	if (capture->cut_short) {
		gp_log("cannot open %s: %s; it %s while the game ran", path,
			strerror(error), capture->cut_short);
	} else {
		gp_log("cannot open %s: %s", path, strerror(error));
	}
	gp_capture_destroy(capture);
}

struct gp_capture *gp_capture_open(const char *path) {
	if (strcmp(path, "-") == 0) {
		return gp_capture_read(stdin, "standard input");
	}
	FILE *file = fopen(path, "re");
	if (!file) {
		explain_missing(path);
		return NULL;
	}
	struct gp_capture *capture = gp_capture_read(file, path);
	fclose(file);
	if (capture && capture->format == gp_format_gpuprof.name &&
		!gp_capture_load_sidecar(capture)) {
		gp_capture_destroy(capture);
		return NULL;
	}
	return capture;
}

static void finish_column(struct gp_capture_column *column) {
	free(column->name);
	free(column->unit);
	free(column->description);
	free(column->why_empty);
	free(column->values);
}

void gp_capture_destroy(struct gp_capture *capture) {
	if (!capture) {
		return;
	}
	for (size_t i = 0; i < capture->column_count; i++) {
		finish_column(&capture->columns[i]);
	}
	for (size_t i = 0; i < capture->surface_count; i++) {
		free(capture->surfaces[i].label);
	}
	for (size_t i = 0; i < capture->mark_count; i++) {
		free(capture->marks[i].label);
	}
	free(capture->columns);
	free(capture->surfaces);
	free(capture->marks);
	free(capture->path);
	free(capture->program);
	free(capture->cut_short);
	free(capture->api);
	free(capture->counters);
	free(capture->gpu);
	free(capture->driver);
	free(capture->start_time);
	free(capture);
}

struct gp_capture_column *gp_capture_find(
	const struct gp_capture *capture, const char *name) {
	for (size_t i = 0; i < capture->column_count; i++) {
		if (gp_name_equals(capture->columns[i].name, name)) {
			return &capture->columns[i];
		}
	}
	return NULL;
}

void gp_capture_add_column(
	struct gp_capture *capture, const char *name, const char *unit) {
	capture->columns = gp_resize(capture->columns,
		capture->column_count + 1, sizeof(*capture->columns));
	capture->columns[capture->column_count++] = (struct gp_capture_column){
		.name = gp_format("%s", name),
		.unit = gp_format("%s", unit),
	};
}

void gp_capture_remove_column(struct gp_capture *capture, size_t index) {
	struct gp_capture_column *column = &capture->columns[index];
	finish_column(column);
	capture->column_count--;
	memmove(column, column + 1,
		(capture->column_count - index) * sizeof(*column));
}
