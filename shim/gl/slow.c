#include <stdio.h>

#include "counters/util/array.h"
#include "shim/gl/context.h"
#include "shim/gl/pixels.h"
#include "shim/gl/slow.h"
#include "shim/gl/uploads.h"
#include "shim/hooks/thread.h"

/* Mesa's driver thread takes a copy of less data than this, and goes on. */
#define MOST_QUEUED_BYTES 65536

/* The versions are those from which asking for the binding is no error. */
static const struct binding {
	GLenum target, query;
	uint8_t desktop, es;
} bindings[] = {
	{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, 11, 11},
	{GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, 12, 30},
	{GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, 30, 30},
	{GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, 31, 0},
	{GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL_TEXTURE_BINDING_CUBE_MAP, 13, 20},
	{GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, 40, 32},
	{GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, 15, 11},
	{GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING, 15, 11},
	{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 21, 30},
	{GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 21, 30},
	{GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, 31, 30},
	{GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, 31, 30},
	{GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, 31, 30},
	{GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, 43, 31},
};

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

static const struct binding *find_binding(GLenum target) {
	if (target > GL_TEXTURE_CUBE_MAP_POSITIVE_X &&
		target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
		target = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
	}
	for (size_t i = 0; i < GP_LENGTH(bindings); i++) {
		if (bindings[i].target == target) {
			return &bindings[i];
		}
	}
	return NULL;
}

/*
 * Following bindings would slow down the commonest calls, and asking for one
 * waits until a threaded driver has worked through its queue. But Mesa empties
 * that queue before it touches a large block of the game's memory, so just
 * after such a call the question is free. 0 in every other case.
 */
static GLuint bound_name(
	enum gp_object_type type, const struct gp_transfer *transfer) {
	const struct binding *binding = find_binding(transfer->target);
	if (!binding || !transfer->from_memory ||
		transfer->bytes <= MOST_QUEUED_BYTES) {
		return 0;
	}
	const struct gp_context *context = gp_context_to_ask();
	if (!context || context->gl.mesa == 0 ||
		!gp_gl_has_version(
			&context->gl, binding->desktop, binding->es) ||
		(type == GP_OBJECT_TEXTURE && gp_has_pixels(NULL))) {
		return 0;
	}
	GLint name = 0;
	context->get_integer(binding->query, &name);
	return (GLuint)name;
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
