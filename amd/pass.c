#include <stdlib.h>

#include "amd/pass.h"
#include "util/log.h"

static uint64_t rank(const struct gp_pass_entry *entry) {
	return (uint64_t)entry->counter.group_id << 32 | entry->counter.id;
}

static int compare_entries(const void *a, const void *b) {
	return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

void gp_pass_sort(struct gp_pass *pass) {
	qsort(pass->entries, pass->count, sizeof(*pass->entries),
		compare_entries);
}

GLuint gp_pass_create_monitor(
	const struct gp_pass *pass, const struct gp_monitor_api *api) {
	GLuint monitor = 0;
	api->gen(1, &monitor);
	for (size_t i = 0; monitor != 0 && i < pass->count; i++) {
		const struct gp_monitor_counter *counter =
			&pass->entries[i].counter;
		api->select(monitor, GL_TRUE, counter->group_id, 1,
			&(GLuint){counter->id});
	}
	return monitor;
}

static bool is_record_of(
	const struct gp_pass_entry *entry, const GLuint *record) {
	return entry->counter.group_id == record[0] &&
		entry->counter.id == record[1];
}

static const struct gp_pass_entry *find_entry(
	const struct gp_pass *pass, const GLuint *record, size_t position) {
	if (position < pass->count &&
		is_record_of(&pass->entries[position], record)) {
		return &pass->entries[position];
	}
	struct gp_pass_entry key = {.counter = {record[0], record[1]}};
	return bsearch(
		&key, pass->entries, pass->count, sizeof(key), compare_entries);
}

static void set_cell(const struct gp_pass_entry *entry, const GLuint *words,
	struct gp_frame *frame) {
	struct gp_value value = gp_monitor_value(entry->counter.type, words);
	size_t cell = entry->input->cell;
	if (!gp_monitor_value_in_range(&entry->counter, value)) {
		gp_log("the driver gave '%s' a value outside its own range; "
		       "leaving such cells empty",
			entry->input->counter->name);
	} else if (gp_frame_get(frame, cell).kind == GP_VALUE_ABSENT) {
		gp_frame_set(frame, cell, value);
	}
}

void gp_pass_fill(const struct gp_pass *pass, const GLuint *words,
	size_t word_count, struct gp_frame *frame) {
	size_t records = 0;
	for (size_t at = 0; at + GP_RECORD_HEAD_WORDS < word_count; records++) {
		/* A stranger's record is of unknown length, and hides the rest.
		 */
		const struct gp_pass_entry *entry =
			find_entry(pass, &words[at], records);
		if (!entry) {
			break;
		}
		const GLuint *value = &words[at + GP_RECORD_HEAD_WORDS];
		at += GP_RECORD_HEAD_WORDS +
			gp_monitor_value_words(entry->counter.type);
		if (at > word_count) {
			break;
		}
		set_cell(entry, value, frame);
	}
	if (records < pass->count) {
		gp_log("the driver left counters out of a monitor's result; "
		       "their cells are empty in such frames");
	}
}
