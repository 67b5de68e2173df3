#include <csv.h>
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "cli/common/terminal.h"
#include "cli/stacks/write.h"

#define SAMPLES_PER_LINE 500

void gp_stack_writer_begin(struct gp_stack_writer *writer) {
	fputs(GP_STACKS_HEADER, writer->file);
	fflush(writer->file);
}

static void put_text(FILE *file, const char *text) {
	char *copy = gp_text_to_utf8(text);
	for (char *at = copy; *at; at++) {
		*at = iscntrl((unsigned char)*at) ? '?' : *at;
	}
	fputc(',', file);
	csv_fwrite(file, copy, strlen(copy));
	free(copy);
}

static void put_module(
	struct gp_stack_writer *writer, struct gp_tree_module *module) {
	if (module->elf) {
		gp_symbols_add(&module->symbols,
			fcntl(module->fd, F_DUPFD_CLOEXEC, 0),
			module->build_id);
		gp_symbols_add_installed(&module->symbols, module->build_id);
		gp_symbols_add_linked(
			&module->symbols, module->elf, module->path);
	}
	fputs("module", writer->file);
	put_text(writer->file, basename(module->path));
	fprintf(writer->file, ",%s,%s\n", module->build_id,
		module->is_system ? "system" : "game");
	module->number = ++writer->modules;
}

static void put_function(
	struct gp_stack_writer *writer, struct gp_tree_function *function) {
	FILE *file = writer->file;
	struct gp_tree_module *module = function->key.module;
	if (module && module->number == 0) {
		put_module(writer, module);
	}
	if (module) {
		const char *name = gp_symbols_find(
			&module->symbols, function->key.address);
		fprintf(file, "function,%" PRIu32 ",0x%" PRIx64, module->number,
			function->key.address);
		put_text(file, name ? name : "");
	} else if (function->wait) {
		fputs("wait", file);
		put_text(file, function->wait->call);
		put_text(file, function->wait->file);
	} else {
		fputs(function == &writer->tree->cut ? "cut" : "generated",
			file);
	}
	fputc('\n', file);
	function->number = ++writer->functions;
}

/* A line may refer only to earlier ones, so the outermost goes first. */
static void put_nodes(
	struct gp_stack_writer *writer, struct gp_tree_node *innermost) {
	while (innermost->number == 0) {
		struct gp_tree_node *node = innermost;
		while (node->key.caller && node->key.caller->number == 0) {
			node = node->key.caller;
		}
		if (node->key.function->number == 0) {
			put_function(writer, node->key.function);
		}
		fprintf(writer->file, "call,%" PRIu32 ",%" PRIu32 "\n",
			node->key.caller ? node->key.caller->number : 0,
			node->key.function->number);
		node->number = ++writer->nodes;
	}
}

static int compare_nodes(const void *left, const void *right) {
	const struct gp_batch_sample *a = left, *b = right;
	return (a->node->number > b->node->number) -
		(a->node->number < b->node->number);
}

/* Neighbours with the same stack become one. */
static void put_samples(FILE *file, const struct gp_frame_batch *batch) {
	size_t written = 0;
	for (size_t i = 0; i < batch->count; written++) {
		struct gp_batch_sample sum = batch->samples[i++];
		for (; i < batch->count && batch->samples[i].node == sum.node;
			i++) {
			sum.us += batch->samples[i].us;
		}
		if (written % SAMPLES_PER_LINE == 0) {
			fputs(written > 0 ? "\nsamples" : "samples", file);
		}
		fprintf(file, ",%" PRIu32 " %" PRIu64, sum.node->number,
			sum.us);
		if (batch->frame_count == 1) {
			fprintf(file, " %" PRIu64, sum.at_us);
		}
	}
	fputs(written > 0 ? "\n" : "", file);
}

void gp_stack_writer_add(
	struct gp_stack_writer *writer, struct gp_frame_batch *batch) {
	for (size_t i = 0; i < batch->count; i++) {
		put_nodes(writer, batch->samples[i].node);
	}
	if (batch->frame_count > 1 && batch->count > 0) {
		qsort(batch->samples, batch->count, sizeof(*batch->samples),
			compare_nodes);
	}
	put_samples(writer->file, batch);
	fprintf(writer->file,
		"frames,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%.6f,%.3f\n",
		batch->surface, batch->first_frame, batch->frame_count,
		batch->time_s, batch->frame_ms);
}
