#include <inttypes.h>
#include <string.h>

#include "cli/common/capture/csv.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/stacks/names.h"
#include "cli/stacks/read.h"
#include "cli/stacks/symbols.h"
#include "counters/util/capture_file.h"
#include "counters/util/log.h"
#include "counters/util/number.h"
#include "counters/util/table.h"

/*
 * Addresses with one name are one function, so several of the file's numbers
 * may lead to one item.
 */
struct numbering {
	uint32_t *items;
	size_t count;
	struct known {
		uint32_t item;
		UT_hash_handle hh;
		char key[];
	} *known;
};

struct reader {
	struct gp_stacks *stacks;
	struct gp_csv *csv;
	struct gp_symbol_files files;
	struct module_symbols {
		struct gp_symbols symbols;
		bool is_loaded;
	} *symbols;
	struct numbering functions, calls;
	uint16_t *depths;
	size_t batched_samples;
};

/* Gives the next number to the item with this key. True if that is `fresh`. */
static bool number(struct numbering *numbering, const void *key, size_t size,
	size_t fresh) {
	struct known *known;
	HASH_FIND(hh, numbering->known, key, size, known);
	if (!known) {
		known = gp_alloc(1, sizeof(*known) + size);
		known->item = (uint32_t)fresh;
		memcpy(known->key, key, size);
		HASH_ADD_KEYPTR(hh, numbering->known, known->key, size, known);
	}
	GP_PUSH(numbering->items, numbering->count, known->item);
	return known->item == fresh;
}

static void finish_numbering(struct numbering *numbering) {
	GP_TABLE_FREE(numbering->known);
	free(numbering->items);
}

/* False unless the whole cell is a number below `limit`. */
static bool parse_below(const char *cell, uint64_t limit, uint64_t *value) {
	char *end;
	*value = strtoull(cell, &end, 0);
	return end != cell && *end == '\0' && *value < limit;
}

static bool parse_time(const char *cell, double *value) {
	const char *end;
	*value = gp_parse_real(cell, &end);
	return end != cell && *end == '\0' && *value >= 0 &&
		*value < GP_BASE_VALUE_MAX;
}

static void add_module(struct reader *reader, const char *name,
	const char *build_id, bool is_system) {
	struct gp_stacks *stacks = reader->stacks;
	size_t count = stacks->module_count;
	GP_PUSH(reader->symbols, count, (struct module_symbols){0});
	GP_PUSH(stacks->modules, stacks->module_count,
		(struct gp_stack_module){
			.name = gp_format("%s", name),
			.build_id = gp_format("%s", build_id),
			.code = gp_is_driver_module(name) ? GP_CODE_DRIVER
				: is_system               ? GP_CODE_SYSTEM
							  : GP_CODE_GAME,
		});
}

static void free_function(struct gp_stack_function *function) {
	free(function->name);
	free(function->system_call);
	free(function->file);
}

static void add_function(
	struct reader *reader, struct gp_stack_function function) {
	struct gp_stacks *stacks = reader->stacks;
	char *key = gp_format("%" PRIu32 " %s", function.module, function.name);
	if (number(&reader->functions, key, strlen(key),
		    stacks->function_count)) {
		GP_PUSH(stacks->functions, stacks->function_count, function);
	} else {
		free_function(&function);
	}
	free(key);
}

static void add_mark(
	struct reader *reader, enum gp_code code, const char *name) {
	add_function(reader,
		(struct gp_stack_function){
			.code = code, .name = gp_format("%s", name)});
}

static const char *find_symbol(
	struct reader *reader, size_t module, uint64_t address) {
	struct module_symbols *found = &reader->symbols[module];
	const char *build_id = reader->stacks->modules[module].build_id;
	if (!found->is_loaded) {
		gp_symbols_add_installed(&found->symbols, build_id);
		gp_symbols_add_from(&found->symbols, &reader->files, build_id);
		found->is_loaded = true;
	}
	return gp_symbols_find(&found->symbols, address);
}

static bool read_function(struct reader *reader, const char *const *cells) {
	uint64_t index, address;
	if (!parse_below(cells[1], reader->stacks->module_count, &index) ||
		!parse_below(cells[2], UINT64_MAX, &address) || index == 0) {
		return false;
	}
	const struct gp_stack_module *module = &reader->stacks->modules[index];
	const char *symbol =
		*cells[3] ? cells[3] : find_symbol(reader, index, address);
	char *name = symbol
		? gp_name_for_people(gp_unhooked_name(module->name, symbol))
		: gp_format("%s+0x%" PRIx64, module->name, address);
	add_function(reader,
		(struct gp_stack_function){
			.code = module->code,
			.module = (uint32_t)index,
			.name = name,
			.has_symbol = symbol,
			.is_compiler = module->code != GP_CODE_GAME &&
				gp_is_compiler_code(module->name, name),
		});
	return true;
}

static void add_wait(
	struct reader *reader, const char *call, const char *file) {
	add_function(reader,
		(struct gp_stack_function){
			.code = GP_CODE_WAIT,
			.name = gp_format("[%s%s%s]",
				*call ? call : "page fault", *file ? " " : "",
				file),
			.system_call = gp_format("%s", call),
			.file = gp_format("%s", file),
		});
}

static void add_call(
	struct reader *reader, struct gp_stack_call call, uint16_t depth) {
	struct gp_stacks *stacks = reader->stacks;
	size_t count = stacks->call_count;
	if (number(&reader->calls, &call, sizeof(call), count)) {
		GP_PUSH(reader->depths, count, depth);
		GP_PUSH(stacks->calls, stacks->call_count, call);
	}
}

static bool read_call(struct reader *reader, const char *const *cells) {
	uint64_t caller, function;
	if (!parse_below(cells[1], reader->calls.count, &caller) ||
		!parse_below(cells[2], reader->functions.count, &function) ||
		function == 0) {
		return false;
	}
	struct gp_stack_call call = {
		.caller = reader->calls.items[caller],
		.function = reader->functions.items[function],
	};
	uint16_t depth = reader->depths[call.caller];
	add_call(reader, call, depth + 1);
	return depth < GP_STACK_DEPTH_MAX;
}

static bool read_samples(struct reader *reader) {
	struct gp_stacks *stacks = reader->stacks;
	for (size_t i = 1; i < reader->csv->filled_count; i++) {
		char *end;
		uint64_t call = strtoull(reader->csv->cells[i], &end, 10);
		uint64_t us = strtoull(end, &end, 10);
		uint64_t at_us = *end ? strtoull(end, &end, 10) : 0;
		if (*end != '\0' || call == 0 || call >= reader->calls.count) {
			return false;
		}
		GP_PUSH(stacks->samples, stacks->sample_count,
			(struct gp_stack_sample){
				.call = reader->calls.items[call],
				.ms = (float)us / 1000,
				.at_ms = (float)at_us / 1000,
			});
	}
	return true;
}

static bool read_frames(struct reader *reader, const char *const *cells) {
	struct gp_stacks *stacks = reader->stacks;
	struct gp_stack_batch batch = {
		.first_sample = reader->batched_samples,
		.sample_count = stacks->sample_count - reader->batched_samples,
	};
	if (!parse_below(cells[1], UINT64_MAX, &batch.surface) ||
		!parse_below(cells[2], UINT64_MAX, &batch.first_frame) ||
		!parse_below(cells[3], UINT32_MAX, &batch.frame_count) ||
		!parse_time(cells[4], &batch.time_s) ||
		!parse_time(cells[5], &batch.frame_ms) ||
		batch.frame_count == 0) {
		return false;
	}
	GP_PUSH(stacks->batches, stacks->batch_count, batch);
	reader->batched_samples = stacks->sample_count;
	return true;
}

static bool is_line(const struct gp_csv *csv, const char *kind, size_t cells) {
	return strcmp(csv->cells[0], kind) == 0 && csv->cell_count >= cells;
}

static bool read_line(struct reader *reader) {
	struct gp_csv *csv = reader->csv;
	if (!gp_csv_split(csv, ',') || csv->cell_count > GP_CSV_COLUMNS_MAX) {
		return false;
	}
	const char *const *cells = csv->cells;
	if (is_line(csv, "call", 3)) {
		return read_call(reader, cells);
	}
	if (is_line(csv, "samples", 1)) {
		return read_samples(reader);
	}
	if (is_line(csv, "frames", 6)) {
		return read_frames(reader, cells);
	}
	if (is_line(csv, "function", 4)) {
		return read_function(reader, cells);
	}
	if (is_line(csv, "module", 4)) {
		add_module(reader, cells[1], cells[2],
			strcmp(cells[3], "system") == 0);
	} else if (is_line(csv, "wait", 3)) {
		add_wait(reader, cells[1], cells[2]);
	} else if (is_line(csv, "cut", 1)) {
		add_mark(reader, GP_CODE_CUT, "[stack cut short]");
	} else if (is_line(csv, "generated", 1)) {
		add_mark(reader, GP_CODE_GENERATED, "[generated code]");
	} else {
		return csv->filled_count == 0 ||
			(is_line(csv, "gpuprof-stacks", 2) &&
				strcmp(cells[1], "1") == 0);
	}
	return true;
}

/* A kill may have cut the last line short. */
static void read_lines(struct reader *reader) {
	struct gp_csv *csv = reader->csv;
	add_module(reader, "", "", false);
	add_mark(reader, GP_CODE_SYSTEM, "");
	add_call(reader, (struct gp_stack_call){0}, 0);
	while (gp_csv_next_line(csv) && csv->line[csv->line_length] != '\0') {
		if (!read_line(reader)) {
			gp_csv_fail(csv, csv->line_number,
				"damaged, or from a later release; the call stacks from here on are left out");
			return;
		}
	}
}

static int compare_batches(const void *left, const void *right) {
	const struct gp_stack_batch *a = left, *b = right;
	return (a->time_s > b->time_s) - (a->time_s < b->time_s);
}

static void finish_reader(struct reader *reader, const char *symbols) {
	if (symbols && !reader->files.was_used) {
		gp_log("%s has no file with the build id of code that lacks names "
		       "(give the symbols of the very build that ran)",
			symbols);
	}
	for (size_t i = 0; i < reader->stacks->module_count; i++) {
		gp_symbols_finish(&reader->symbols[i].symbols);
	}
	free(reader->symbols);
	free(reader->depths);
	gp_symbol_files_finish(&reader->files);
	finish_numbering(&reader->functions);
	finish_numbering(&reader->calls);
	gp_csv_destroy(reader->csv);
}

struct gp_stacks *gp_stacks_read(
	const struct gp_capture *capture, const char *symbols) {
	char path[PATH_MAX];
	FILE *file = !capture->alone &&
			gp_capture_file_find(
				path, capture->path, GP_FILE_STACKS)
		? fopen(path, "re")
		: NULL;
	if (!file) {
		return NULL;
	}
	struct gp_stacks *stacks = gp_alloc(1, sizeof(*stacks));
	struct reader reader = {
		.stacks = stacks, .csv = gp_csv_create(file, path)};
	if (symbols) {
		gp_symbol_files_find(&reader.files, symbols);
	}
	read_lines(&reader);
	finish_reader(&reader, symbols);
	fclose(file);
	if (stacks->batch_count > 0) {
		qsort(stacks->batches, stacks->batch_count,
			sizeof(*stacks->batches), compare_batches);
	}
	return stacks;
}

void gp_stacks_destroy(struct gp_stacks *stacks) {
	if (!stacks) {
		return;
	}
	for (size_t i = 0; i < stacks->module_count; i++) {
		free(stacks->modules[i].name);
		free(stacks->modules[i].build_id);
	}
	for (size_t i = 0; i < stacks->function_count; i++) {
		free_function(&stacks->functions[i]);
	}
	free(stacks->modules);
	free(stacks->functions);
	free(stacks->calls);
	free(stacks->samples);
	free(stacks->batches);
	free(stacks);
}

/* A log that was saved again may have fewer decimals. */
#define SAME_TIME_S 0.001

const struct gp_stack_batch *gp_stacks_of_frame(
	const struct gp_stacks *stacks, uint64_t frame, double time_s) {
	size_t at = GP_BISECT(i, 0, stacks->batch_count,
		stacks->batches[i].time_s < time_s - SAME_TIME_S);
	for (; at < stacks->batch_count &&
		stacks->batches[at].time_s <= time_s + SAME_TIME_S;
		at++) {
		const struct gp_stack_batch *batch = &stacks->batches[at];
		if (batch->frame_count == 1 && batch->first_frame == frame) {
			return batch;
		}
	}
	return NULL;
}

static bool has_surface(const struct gp_span *span, uint64_t id) {
	const struct gp_capture *capture = span->capture;
	for (size_t i = 0; i < capture->surface_count; i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		if (surface->id == id) {
			return span->surface == &capture->timeline
				? surface->in_timeline
				: span->surface == surface;
		}
	}
	return false;
}

bool gp_stack_batch_is_in(
	const struct gp_stack_batch *batch, const struct gp_span *span) {
	const double *time_s = gp_span_time_s(span);
	double middle_s = batch->time_s -
		batch->frame_ms / 2e3 * (1 - 1 / (double)batch->frame_count);
	return middle_s >= time_s[0] - 1e-6 &&
		middle_s <= time_s[span->count - 1] + 1e-6 &&
		has_surface(span, batch->surface);
}
