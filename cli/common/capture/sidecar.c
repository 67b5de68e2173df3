#include <fcntl.h>
#include <inttypes.h>
#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/capture/csv.h"
#include "cli/common/capture/sidecar.h"
#include "cli/common/memory.h"
#include "counters/util/capture_file.h"
#include "counters/util/log.h"

#define SIDECAR_MIB_MAX 16

/* json-c takes about 800 bytes for an object, and 150 for any other value. */
#define CONTAINERS_MAX 100000
#define VALUES_MAX 1000000

/* NULL unless `object` has such a member of this type. */
static struct json_object *member(
	struct json_object *object, const char *key, enum json_type type) {
	struct json_object *value = json_object_object_get(object, key);
	return json_object_is_type(value, type) ? value : NULL;
}

static uint64_t count_of(struct json_object *object, const char *key) {
	return json_object_get_uint64(member(object, key, json_type_int));
}

static bool flag_of(struct json_object *object, const char *key) {
	return json_object_get_boolean(member(object, key, json_type_boolean));
}

static const char *text_of(struct json_object *object, const char *key) {
	return json_object_get_string(member(object, key, json_type_string));
}

static void take_text(
	char **text, struct json_object *object, const char *key) {
	const char *value = text_of(object, key);
	if (value && *value != '\0') {
		free(*text);
		*text = gp_format("%s", value);
	}
}

static size_t length_of(struct json_object *array) {
	return array ? json_object_array_length(array) : 0;
}

static void take_columns(
	struct gp_capture *capture, struct json_object *columns) {
	for (size_t i = 0; i < length_of(columns) && i < GP_CSV_COLUMNS_MAX;
		i++) {
		struct json_object *entry =
			json_object_array_get_idx(columns, i);
		/* Format 1 tells of monitors in no other way. */
		const char *source = text_of(entry, "source");
		capture->monitors |= source && strcmp(source, "monitor") == 0;
		const char *name = text_of(entry, "name");
		struct gp_capture_column *column =
			name ? gp_capture_find(capture, name) : NULL;
		if (column) {
			take_text(&column->name, entry, "name");
			take_text(&column->unit, entry, "unit");
			take_text(&column->description, entry, "description");
			take_text(&column->why_empty, entry, "why");
		}
	}
}

static void take_marks(struct gp_capture *capture, struct json_object *marks) {
	capture->marks = gp_alloc(length_of(marks), sizeof(*capture->marks));
	for (size_t i = 0; i < length_of(marks); i++) {
		struct json_object *entry = json_object_array_get_idx(marks, i);
		struct json_object *time =
			json_object_object_get(entry, "time_s");
		const char *label = text_of(entry, "label");
		if (!time || !label ||
			!isfinite(json_object_get_double(time))) {
			continue;
		}
		capture->marks[capture->mark_count++] =
			(struct gp_capture_mark){
				.time_s = json_object_get_double(time),
				.surface = count_of(entry, "surface"),
				.frame = count_of(entry, "frame"),
				.label = gp_format("%s", label),
			};
	}
}

static double seconds_of(struct json_object *object, const char *key) {
	double seconds =
		json_object_get_double(json_object_object_get(object, key));
	return seconds > 0 && seconds <= GP_BASE_VALUE_MAX ? seconds : 0;
}

static struct gp_unended_frame unended_frame_of(struct json_object *root) {
	struct json_object *entry =
		member(root, "unended_frame", json_type_object);
	return (struct gp_unended_frame){
		.frame = count_of(entry, "frame"),
		.from_s = seconds_of(entry, "from_s"),
		.duration_s = seconds_of(entry, "duration_s"),
	};
}

static void take_all(struct gp_capture *capture, struct json_object *root) {
	capture->format_version = (unsigned)count_of(root, "format_version");
	take_text(&capture->api, root, "api");
	take_text(&capture->counters, root, "counters");
	capture->sync = flag_of(root, "sync");
	capture->overlay = flag_of(root, "overlay");
	capture->monitors = flag_of(root, "monitors");
	take_text(&capture->program, root, "program");
	take_text(&capture->cpu, root, "cpu");
	take_text(&capture->system, root, "system");
	take_text(&capture->kernel, root, "kernel");
	capture->unfinished |= member(root, "finished", json_type_boolean) &&
		!flag_of(root, "finished");
	capture->ram_bytes = count_of(root, "ram_bytes");
	capture->width = count_of(root, "width");
	capture->height = count_of(root, "height");
	take_text(&capture->gpu, root, "gpu");
	take_text(&capture->driver, root, "driver");
	take_text(&capture->start_time, root, "start_time");
	capture->pid = count_of(root, "pid");
	capture->dropped_rows = count_of(root, "dropped_rows");
	struct json_object *clocks = member(root, "clocks", json_type_object);
	capture->realtime_ns = count_of(clocks, "realtime_ns");
	capture->monotonic_ns = count_of(clocks, "monotonic_ns");
	capture->boottime_ns = count_of(clocks, "boottime_ns");
	take_columns(capture, member(root, "columns", json_type_array));
	take_columns(capture, member(root, "empty_columns", json_type_array));
	take_text(&capture->cut_short, root, "cut_short");
	capture->unended = unended_frame_of(root);
	take_text(&capture->waiting_rows, root, "waiting_rows");
	take_marks(capture, member(root, "marks", json_type_array));
}

/* One that was sorted or trimmed no longer begins as gpuprof wrote it. */
static bool is_edited_sidecar(struct json_object *root) {
	static const char keys[] =
		" format_version gpuprof_version program arguments pid start_time"
		" clocks api gpu vendor driver counters sync overlay hold passes keep_s delay_s"
		" cpu system kernel ram_bytes width height finished monitors"
		" duration_s sources columns marks empty_columns cut_short dropped_rows"
		" unended_frame waiting_rows ";
	if (count_of(root, "format_version") == 0) {
		return false;
	}
	bool all_known = true;
	struct json_object_iter entry;
	json_object_object_foreachC(root, entry) {
		char *word = gp_format(" %s ", entry.key);
		all_known = all_known && strstr(keys, word);
		free(word);
	}
	return all_known || text_of(root, "gpuprof_version");
}

static bool has_too_many_values(const char *path) {
	FILE *file = fopen(path, "re");
	if (!file) {
		return false;
	}
	size_t containers = 0, commas = 0;
	for (int byte = 0; byte != EOF; byte = getc_unlocked(file)) {
		containers += byte == '{' || byte == '[';
		commas += byte == ',';
	}
	fclose(file);
	return containers > CONTAINERS_MAX || commas > VALUES_MAX;
}

/* Some editors put a byte-order mark first, which json-c refuses. */
static struct json_object *read_json(const char *path) {
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		return NULL;
	}
	char start[sizeof(GP_BYTE_ORDER_MARK)] = "";
	ssize_t got = read(fd, start, sizeof(start) - 1);
	lseek(fd, strcmp(start, GP_BYTE_ORDER_MARK) == 0 ? got : 0, SEEK_SET);
	struct json_object *root = json_object_from_fd(fd);
	close(fd);
	return root;
}

/* NULL if the log has none that can be read. */
static struct json_object *parse(char path[PATH_MAX], const char *log) {
	bool found = gp_capture_file_find(path, log, GP_FILE_SIDECAR);
	struct stat status;
	if ((!found &&
		    !gp_capture_file_usual_name(path, log, GP_FILE_SIDECAR)) ||
		stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
		return NULL;
	}
	bool too_large = status.st_size > SIDECAR_MIB_MAX << 20 ||
		has_too_many_values(path);
	struct json_object *root = too_large ? NULL : read_json(path);
	/* A running game may have been adding a mark at that moment. */
	if (found && !too_large && !root) {
		root = read_json(path);
	}
	if (too_large) {
		gp_log("%s is larger than the limit of %d MiB, %d objects or %d values; going on without it",
			path, SIDECAR_MIB_MAX, CONTAINERS_MAX, VALUES_MAX);
	} else if (!root) {
		gp_log("%s is unreadable or not a gpuprof sidecar; going on without it",
			path);
	} else if (!found && !is_edited_sidecar(root)) {
		json_object_put(root);
		root = NULL;
	}
	return root;
}

bool gp_capture_load_sidecar(struct gp_capture *capture) {
	char path[PATH_MAX];
	struct json_object *root = parse(path, capture->path);
	uint64_t version = count_of(root, "format_version");
	if (version > GP_FORMAT_VERSION) {
		gp_log("%s has format_version %" PRIu64
		       ", but gpuprof " GP_VERSION
		       " reads up to %d; use a newer gpuprof",
			path, version, GP_FORMAT_VERSION);
	} else if (root) {
		take_all(capture, root);
	}
	json_object_put(root);
	return version <= GP_FORMAT_VERSION;
}

struct gp_unended_frame gp_sidecar_read_unended_frame(const char *log) {
	char path[PATH_MAX];
	struct json_object *root = parse(path, log);
	struct gp_unended_frame unended = unended_frame_of(root);
	json_object_put(root);
	return unended;
}
