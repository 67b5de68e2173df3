#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/number.h"
#include "counters/util/text.h"
#include "shim/record/event_tables.h"
#include "shim/record/row.h"

#define ROW_BYTES 2048
#define CALL_NAME_MAX 96

struct event_table {
	struct gp_table base;
	const struct gp_slow_rows *rows;
};

struct shader_table {
	struct gp_table base;
	const struct gp_slow_rows *rows;
	size_t next_row;
	const char *unwritten; /* of the source before that row's */
	uint64_t *saved;
	size_t saved_count;
};

static char *end_cell(char *out) {
	*out = ',';
	return out + 1;
}

static char *put_known(char *out, uint64_t count) {
	return end_cell(count != 0 ? gp_put_count(out, count) : out);
}

/* The 0x keeps spreadsheets from reading it as a number. */
static char *put_hash(char *out, uint64_t hash) {
	out = stpcpy(out, "0x");
	for (int shift = 60; shift >= 0; shift -= 4) {
		*out++ = "0123456789abcdef"[hash >> shift & 0xf];
	}
	return out;
}

static char *put_object(char *out, const struct gp_object *object) {
	out = end_cell(stpcpy(out, gp_object_type_name(object->type)));
	out = put_known(out, object->id);
	out = end_cell(object->hash != 0 ? put_hash(out, object->hash) : out);
	out = put_known(out, object->width);
	out = put_known(out, object->height);
	out = put_known(out, object->depth);
	out = end_cell(gp_row_put_text(out, object->format));
	out = put_known(out, object->bytes);
	return gp_row_put_text(out, object->label);
}

static char *put_event(struct gp_table *base, const struct gp_frame *frame,
	size_t index, char *out) {
	const struct gp_slow_rows *rows =
		GP_CONTAINER_OF(base, struct event_table, base)->rows;
	if (index >= rows->count) {
		return NULL;
	}
	const struct gp_slow_call *call = &rows->calls[index];
	const struct gp_event *event = &call->event;
	out = put_known(out, frame->number);
	out = put_known(out, frame->surface);
	out = end_cell(
		mempcpy(out, event->call, strnlen(event->call, CALL_NAME_MAX)));
	out = end_cell(stpcpy(out, gp_event_kind_name(event->kind)));
	out = end_cell(gp_put_millionths(out, call->time_s));
	out = end_cell(gp_put_thousandths(out, gp_ns_to_ms(event->ns)));
	out = end_cell(gp_put_thousandths(out, call->usual_ms));
	out = put_known(out, call->calls);
	out = end_cell(gp_put_count(out, call->background));
	out = put_known(out, call->thread);
	out = put_object(out, &event->object);
	*out = '\n';
	return out + 1;
}

struct gp_table *gp_event_table_create(const struct gp_slow_rows *rows) {
	struct event_table *table = calloc(1, sizeof(*table));
	if (!table) {
		return NULL;
	}
	table->rows = rows;
	table->base = (struct gp_table){
		.kind = GP_FILE_EVENTS,
		.header = "frame,surface,call,kind,time_s,ms,usual_ms,calls,"
			  "background,thread,object,id,hash,width,height,depth,"
			  "format,bytes,label\n",
		.max_length = ROW_BYTES,
		.source_count = &rows->count,
		.put_row = put_event,
	};
	return &table->base;
}

static bool note_if_new(struct shader_table *table, uint64_t hash) {
	for (size_t i = 0; i < table->saved_count; i++) {
		if (table->saved[i] == hash) {
			return false;
		}
	}
	uint64_t *saved = GP_GROW(table->saved, table->saved_count);
	if (saved) {
		table->saved = saved;
		saved[table->saved_count++] = hash;
	}
	return saved != NULL;
}

static char *put_more_source(struct shader_table *table, char *out) {
	const char *last = out + ROW_BYTES - sizeof(uint32_t);
	const char *next = table->unwritten;
	while (*next != '\0' && out < last) {
		struct gp_character character = gp_character_at(next);
		if (character.is_plain || *next == '\n' || *next == '\t') {
			out = mempcpy(out, next, character.length);
		} else if (*next != '\r') {
			*out++ = '?';
		}
		next += character.length;
	}
	table->unwritten = next;
	return out;
}

/* A source takes as many "rows" as it needs. */
static char *put_source(struct gp_table *base, const struct gp_frame *frame,
	size_t index, char *out) {
	struct shader_table *table =
		GP_CONTAINER_OF(base, struct shader_table, base);
	if (index == 0) {
		table->next_row = 0;
		table->unwritten = "";
	}
	if (*table->unwritten != '\0') {
		return put_more_source(table, out);
	}
	while (table->next_row < table->rows->count) {
		size_t row = table->next_row++;
		const char *source = table->rows->sources[row];
		const struct gp_object *object =
			&table->rows->calls[row].event.object;
		if (source && object->hash != 0 &&
			note_if_new(table, object->hash)) {
			table->unwritten = source;
			return out +
				sprintf(out,
					"\n==== 0x%016" PRIx64 " %s %" PRIu64
					"%s%s\n",
					object->hash,
					gp_object_type_name(object->type),
					object->id, object->label[0] ? " " : "",
					object->label);
		}
	}
	return NULL;
}

struct gp_table *gp_shader_table_create(const struct gp_slow_rows *rows) {
	struct shader_table *table = calloc(1, sizeof(*table));
	if (!table) {
		return NULL;
	}
	table->rows = rows;
	table->base = (struct gp_table){
		.kind = GP_FILE_SHADERS,
		.header = "gpuprof: the source of the programs in slow calls\n",
		.max_length = ROW_BYTES,
		.serves_later_frames = true,
		.source_count = &rows->count,
		.put_row = put_source,
	};
	return &table->base;
}
