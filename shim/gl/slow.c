#include <stdio.h>

#include "shim/gl/ask.h"
#include "shim/gl/pixels.h"
#include "shim/gl/slow.h"
#include "shim/gl/uploads.h"
#include "shim/hooks/thread.h"

/* Mesa's driver thread takes a copy of less data than this, and goes on. */
#define MOST_QUEUED_BYTES 65536

static struct gp_pending_event start_event(struct gp_gl_call call,
	enum gp_event_kind kind, enum gp_object_type type) {
	return (struct gp_pending_event){
		.event = {.call = call.name,
			.kind = kind,
			.ns = call.ns,
			.object.type = type},
		.ended_ns = gp_now_ns(),
	};
}

void gp_slow_call(struct gp_gl_call call, enum gp_event_kind kind,
	enum gp_object_type type, GLuint name) {
	struct gp_pending_event pending =
		start_event(call, kind, name != 0 ? type : GP_OBJECT_NONE);
	pending.event.object.id = name;
	gp_object_describe(&pending);
	gp_event_submit(&pending);
}

/* An assembly program is not named, since it may be bound but disabled. */
void gp_slow_work(struct gp_gl_call call, enum gp_event_kind kind) {
	const struct gp_programs *programs =
		kind != GP_EVENT_WORK ? gp_this_thread.programs : NULL;
	GLuint program = programs ? programs->program : 0;
	if (programs && program == 0 && programs->pipeline) {
		gp_slow_call(call, kind, GP_OBJECT_PIPELINE,
			gp_pipeline_name(programs->pipeline));
	} else {
		gp_slow_call(call, kind, GP_OBJECT_PROGRAM, program);
	}
}

/*
 * Following bindings would slow down the commonest calls, and asking for one
 * waits until a threaded driver has worked through its queue. But Mesa empties
 * that queue before it touches a large block of the game's memory, so just
 * after such a call the question is free. 0 in every other case.
 */
static GLuint bound_name(
	enum gp_object_type type, const struct gp_transfer *transfer) {
	if (!transfer->from_memory || transfer->bytes <= MOST_QUEUED_BYTES) {
		return 0;
	}
	const struct gp_context *context = gp_context_to_ask();
	if (!context || context->gl.mesa == 0 ||
		(type == GP_OBJECT_TEXTURE && gp_has_pixels(NULL))) {
		return 0;
	}
	return gp_bound_name(context, transfer->target);
}

static void name_format(char name[GP_FORMAT_NAME_SIZE], GLenum format) {
	for (const struct gp_format_name *known = gp_format_names;
		known->value != 0; known++) {
		if (known->value == format) {
			snprintf(name, GP_FORMAT_NAME_SIZE, "%s", known->name);
			return;
		}
	}
	snprintf(name, GP_FORMAT_NAME_SIZE, "0x%04X", format);
}

void gp_slow_transfer(struct gp_gl_call call, enum gp_event_kind kind,
	enum gp_object_type type, struct gp_transfer transfer) {
	struct gp_pending_event pending = start_event(call, kind, type);
	struct gp_object *object = &pending.event.object;
	object->id = transfer.name != 0 ? transfer.name
					: bound_name(type, &transfer);
	if (transfer.width > 0 && transfer.height > 0 && transfer.depth > 0) {
		object->width = (uint32_t)transfer.width;
		object->height = (uint32_t)transfer.height;
		object->depth = (uint32_t)transfer.depth;
	}
	if (transfer.format != 0) {
		name_format(object->format, transfer.format);
	}
	object->bytes = transfer.bytes > 0 ? (uint64_t)transfer.bytes : 0;
	gp_object_describe(&pending);
	gp_event_submit(&pending);
}
