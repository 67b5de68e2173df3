#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "counters/util/hash.h"
#include "counters/util/log.h"
#include "counters/util/number.h"
#include "counters/util/text.h"
#include "shim/record/process.h"
#include "shim/record/sidecar.h"
#include "shim/record/system.h"

#define MAX_ARGUMENT_BYTES 65536

/* Blanks at the end, so that there is room to say that the disk is full. */
#define SPARE_BYTES 128

static void put_string(FILE *out, const char *text) {
	if (!text) {
		fputs("null", out);
		return;
	}
	putc_unlocked('"', out);
	while (*text != '\0') {
		size_t length = 0;
		while (text[length] >= ' ' && text[length] <= '~' &&
			text[length] != '"' && text[length] != '\\') {
			length++;
		}
		struct gp_character next = gp_character_at(text);
		if (length == 0 && (!next.is_plain || next.length == 1)) {
			fprintf(out, "\\u%04" PRIx32, next.code);
			text += next.length;
			continue;
		}
		length = length > 0 ? length : next.length;
		fwrite_unlocked(text, 1, length, out);
		text += length;
	}
	putc_unlocked('"', out);
}

static void put_member(
	FILE *out, const char *before, const char *key, const char *text) {
	char start[64];
	stpcpy(stpcpy(stpcpy(stpcpy(start, before), "\""), key), "\": ");
	fputs_unlocked(start, out);
	put_string(out, text);
}

static void put_arguments(FILE *out) {
	char *text = malloc(MAX_ARGUMENT_BYTES + 1);
	struct gp_fd file;
	ssize_t length = 0;
	if (text &&
		gp_fd_adopt(&file,
			open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC))) {
		length = read(file.number, text, MAX_ARGUMENT_BYTES);
		text[length > 0 ? length : 0] = '\0';
		gp_fd_close(&file);
	}
	fputs(",\n  \"arguments\": [", out);
	const char *separator = "";
	for (ssize_t at = 0; at < length;
		at += (ssize_t)strlen(text + at) + 1) {
		if (at > 0) {
			fputs(separator, out);
			put_string(out, text + at);
			separator = ", ";
		}
	}
	fputs("]", out);
	free(text);
}

static void put_clocks(FILE *out) {
	/* Read once, so that a suspend does not change a rewritten sidecar. */
	static int64_t monotonic, realtime, boottime;
	if (monotonic != gp_process()->started_ns) {
		monotonic = gp_process()->started_ns;
		int64_t age = gp_now_ns() - monotonic;
		boottime = gp_clock_ns(CLOCK_BOOTTIME) - age;
		realtime = gp_clock_ns(CLOCK_REALTIME) - age;
	}
	time_t seconds = gp_timespec(realtime).tv_sec;
	struct tm utc;
	char stamp[32];
	strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%SZ",
		gmtime_r(&seconds, &utc));
	put_member(out, ",\n  ", "start_time", stamp);
	fprintf(out,
		",\n  \"clocks\": {\"realtime_ns\": %" PRId64
		", \"monotonic_ns\": %" PRId64 ", \"boottime_ns\": %" PRId64
		"}",
		realtime, monotonic, boottime);
}

static const char *boolean(bool value) {
	return value ? "true" : "false";
}

static void put_seconds(FILE *out, const char *before, int64_t ns) {
	char seconds[GP_NUMBER_MAX + 1];
	*gp_put_fixed(seconds, (double)ns / (double)GP_NS_PER_S, 6) = '\0';
	fprintf(out, "%s%s", before, ns == GP_FOREVER ? "null" : seconds);
}

static void put_settings(FILE *out, const struct gp_settings *settings) {
	put_member(out, ",\n  ", "counters", settings->counters);
	fprintf(out, ",\n  \"sync\": %s,\n  \"overlay\": %s,\n  \"hold\": %s",
		boolean(settings->sync), boolean(settings->overlay),
		boolean(settings->hold));
	if (settings->passes == GP_PASSES_UNASKED) {
		fputs(",\n  \"passes\": null", out);
	} else {
		fprintf(out, ",\n  \"passes\": %u", (unsigned)settings->passes);
	}
	put_seconds(out, ",\n  \"keep_s\": ", settings->keep_ns);
	put_seconds(out, ",\n  \"delay_s\": ", settings->delay_ns);
	put_seconds(out, ",\n  \"duration_s\": ", settings->duration_ns);
}

static const char *item_start(size_t index) {
	return index == 0 ? "\n    {" : ",\n    {";
}

static bool uses_monitors(const struct gp_plan *plan) {
	bool used = false;
	for (size_t i = 0; i < plan->catalogue->probe_count; i++) {
		used |= plan->catalogue->probes[i].impl->runs_monitors &&
			plan->requests[i].input_count > 0;
	}
	return used;
}

static void put_sources(FILE *out, const struct gp_catalogue *catalogue) {
	fputs(",\n  \"sources\": [", out);
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		put_member(out, item_start(i), "name", probe->impl->name);
		fprintf(out, ", \"available\": %s", boolean(probe->source));
		put_member(out, ", ", "status", probe->status.text);
		fputs("}", out);
	}
	fputs("\n  ]", out);
}

static void put_columns(FILE *out, const struct gp_plan *plan) {
	fputs(",\n  \"columns\": [", out);
	for (size_t i = 0; i < plan->column_count; i++) {
		const struct gp_counter *counter = plan->columns[i].counter;
		put_member(out, item_start(i), "name", counter->name);
		put_member(out, ", ", "unit", counter->unit);
		put_member(out, ", ", "description", counter->description);
		put_member(out, ", ", "type", gp_type_name(counter->type));
		put_member(out, ", ", "source",
			counter->source ? counter->source->impl->name
					: "formula");
		put_member(out, ", ", "scope", gp_scope_name(counter->scope));
		put_member(out, ", ", "attribution",
			gp_attribution_name(counter->attribution));
		if (counter->formula) {
			put_member(out, ", ", "formula", counter->formula);
		}
		fputs("}", out);
	}
	fputs("\n  ]", out);
}

static void put_if_known(FILE *out, const char *key, uint64_t count) {
	if (count > 0) {
		fprintf(out, ",\n  \"%s\": %" PRIu64, key, count);
	} else {
		put_member(out, ",\n  ", key, NULL);
	}
}

static void put_system(FILE *out) {
	struct gp_system system;
	gp_system_read(&system);
	put_member(out, ",\n  ", "cpu", system.cpu[0] ? system.cpu : NULL);
	put_member(out, ",\n  ", "system", system.name[0] ? system.name : NULL);
	put_member(out, ",\n  ", "kernel",
		system.kernel[0] ? system.kernel : NULL);
	put_if_known(out, "ram_bytes", system.ram_bytes);
}

static void put_beginning(FILE *out, const struct gp_sidecar *sidecar) {
	fprintf(out, "{\n  \"format_version\": %d", GP_FORMAT_VERSION);
	put_member(out, ",\n  ", "gpuprof_version", GP_VERSION);
	put_member(out, ",\n  ", "program", gp_process_name());
	put_arguments(out);
	fprintf(out, ",\n  \"pid\": %d", (int)getpid());
	put_clocks(out);
	put_member(out, ",\n  ", "api", sidecar->origin->api);
	put_member(out, ",\n  ", "gpu", sidecar->origin->gpu);
	put_member(out, ",\n  ", "vendor", sidecar->origin->vendor);
	put_member(out, ",\n  ", "driver", sidecar->origin->driver);
	put_system(out);
	put_settings(out, sidecar->settings);
	fprintf(out, ",\n  \"monitors\": %s",
		boolean(uses_monitors(sidecar->plan)));
	put_sources(out, sidecar->plan->catalogue);
	put_columns(out, sidecar->plan);
	fputs(",\n  \"marks\": [", out);
}

/* `out` begins at `start` in the file. */
static void put_marks(FILE *out, struct gp_sidecar *sidecar, int64_t start) {
	for (size_t i = sidecar->current_marks; i < sidecar->mark_count; i++) {
		struct gp_mark *mark = &sidecar->marks[i];
		mark->offset = start + ftell(out);
		fputs(item_start(i), out);
		put_seconds(out,
			"\"time_s\": ", mark->ns - gp_process()->started_ns);
		if (mark->frame != 0) {
			fprintf(out,
				", \"surface\": %" PRIu32
				", \"frame\": %" PRIu64,
				mark->surface, mark->frame);
		}
		put_member(out, ", ", "label", mark->label);
		fputs("}", out);
	}
}

static void put_unended(FILE *out, const struct gp_unended *unended) {
	if (unended->lasted_ns == 0) {
		put_member(out, ",\n  ", "unended_frame", NULL);
		return;
	}
	fprintf(out,
		",\n  \"unended_frame\": {\"surface\": %" PRIu32
		", \"frame\": %" PRIu64,
		unended->surface, unended->frame);
	put_seconds(out,
		", \"from_s\": ", unended->from_ns - gp_process()->started_ns);
	put_seconds(out, ", \"duration_s\": ", unended->lasted_ns);
	fputs("}", out);
}

static void put_ending(FILE *out, const struct gp_sidecar *sidecar) {
	fputs("\n  ],\n  \"empty_columns\": [", out);
	for (size_t i = 0; i < sidecar->empty_column_count; i++) {
		const struct gp_counter *counter =
			sidecar->plan->columns[sidecar->empty_columns[i]]
				.counter;
		put_member(out, item_start(i), "name", counter->name);
		put_member(out, ", ", "why", gp_why_empty(counter));
		fputs("}", out);
	}
	put_member(out, "\n  ],\n  ", "cut_short",
		sidecar->cut_short[0] ? sidecar->cut_short : NULL);
	put_if_known(out, "width", sidecar->origin->width);
	put_if_known(out, "height", sidecar->origin->height);
	put_unended(out, &sidecar->unended);
	put_member(out, ",\n  ", "waiting_rows",
		sidecar->waiting_length > 0 ? sidecar->waiting_rows : NULL);
	fprintf(out, ",\n  \"finished\": %s", boolean(sidecar->finished));
	fprintf(out, ",\n  \"dropped_rows\": %" PRIu64 "\n}\n",
		sidecar->dropped_rows);
}

static bool write_at(int fd, const char *text, int64_t length, int64_t offset) {
	errno = ENOSPC; /* a short write sets none */
	return pwrite(fd, text, (size_t)length, offset) == length;
}

/* It grows by blanks first, so that a full disk leaves it valid JSON. */
static bool make_room(struct gp_log_file *file, int64_t size) {
	char blanks[SPARE_BYTES];
	memset(blanks, ' ', sizeof(blanks));
	while (file->size < size + SPARE_BYTES) {
		ssize_t written = pwrite(
			file->fd.number, blanks, sizeof(blanks), file->size);
		if (written <= 0) {
			break;
		}
		file->size += written;
	}
	return file->size >= size;
}

static bool write_changes(struct gp_sidecar *sidecar) {
	struct gp_log_file *file = &sidecar->file;
	/* Not a stdio file, whose buffer a forked child would write again. */
	char *text = NULL;
	size_t length = 0;
	FILE *out = open_memstream(&text, &length);
	if (!out) {
		return false;
	}
	int64_t start = sidecar->current_marks < sidecar->written_marks
		? sidecar->marks[sidecar->current_marks].offset
		: sidecar->marks_end;
	if (start == 0) {
		put_beginning(out, sidecar);
	}
	put_marks(out, sidecar, start);
	int64_t marks_end = start + ftell(out);
	put_ending(out, sidecar);
	int64_t end = start + ftell(out);
	/* These cover an earlier ending that was longer. */
	int64_t blanks = start == 0 ? SPARE_BYTES : file->size - end;
	fprintf(out, "%*s", blanks > 0 ? (int)blanks : 0, "");

	bool done = fclose(out) == 0;
	uint32_t hash = done ? gp_hash_text(text + (marks_end - start)) : 0;
	if (done && (marks_end != start || hash != sidecar->ending_hash)) {
		done = (start == 0 || make_room(file, end)) &&
			write_at(file->fd.number, text, (int64_t)length, start);
	}
	if (done) {
		file->size = start == 0 ? (int64_t)length : file->size;
		sidecar->marks_end = marks_end;
		sidecar->current_marks = sidecar->written_marks =
			sidecar->mark_count;
		sidecar->ending_hash = hash;
	}
	free(text);
	return done;
}

/* The game may have deleted it, or saved a file of its own under the name. */
static bool is_still_ours(struct gp_log_file *file, bool log_has_moved) {
	return file->fd.open && !gp_log_file_check(file, O_RDWR) &&
		gp_capture_fd_is(&file->fd, GP_FILE_SIDECAR) &&
		(log_has_moved || gp_log_file_is_at_path(file));
}

void gp_sidecar_update(
	struct gp_sidecar *sidecar, const struct gp_log_file *log) {
	struct gp_log_file *file = &sidecar->file;
	bool log_has_moved = !gp_log_file_is_at_path(log);
	bool done = true;
	if (is_still_ours(file, log_has_moved)) {
		done = write_changes(sidecar);
	} else if (!log_has_moved) {
		gp_fd_close(&file->fd);
		sidecar->current_marks = sidecar->written_marks = 0;
		sidecar->marks_end = 0;
		done = gp_capture_file_create(file->path, &file->fd, log->path,
			       GP_FILE_SIDECAR) &&
			write_changes(sidecar);
		if (!done && file->fd.open) {
			unlink(file->path);
		}
	}
	/* On a full disk the log's own message says it all. */
	if (!done && errno != ENOSPC) {
		gp_log("cannot write %s: %s; the log works without it",
			file->path, strerror(errno));
	}
}
