#ifndef GP_COUNTERS_EVENT_H
#define GP_COUNTERS_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Slow calls, and how they are worded, for the overlay and the command. */

enum gp_event_kind {
	GP_EVENT_OTHER, /* a kind of a later release */
	GP_EVENT_COMPILE,
	GP_EVENT_LINK,
	GP_EVENT_FIRST_DRAW,
	GP_EVENT_DRAW,
	GP_EVENT_WORK, /* a clear, a copy or a submit */
	GP_EVENT_UPLOAD,
	GP_EVENT_FINISH,
	GP_EVENT_FENCE,
	GP_EVENT_QUERY,
	GP_EVENT_READ_BACK,
	GP_EVENT_KINDS,
};

enum gp_object_type {
	GP_OBJECT_NONE,
	GP_OBJECT_PROGRAM,
	GP_OBJECT_SHADER,
	GP_OBJECT_ASSEMBLY, /* GL_ARB_vertex_program and its kin */
	GP_OBJECT_PIPELINE,
	GP_OBJECT_TEXTURE,
	GP_OBJECT_BUFFER,
	GP_OBJECT_TYPES,
};

#define GP_OBJECT_LABEL_SIZE 96
#define GP_FORMAT_NAME_SIZE 48

/* Whatever is not known is 0 or empty. */
struct gp_object {
	enum gp_object_type type;
	uint64_t id;
	uint64_t hash; /* of its source */
	uint32_t width, height, depth;
	uint64_t bytes;
	char format[GP_FORMAT_NAME_SIZE];
	char label[GP_OBJECT_LABEL_SIZE]; /* through gp_copy_plain */
};

struct gp_event {
	const char *call; /* never freed in the shim */
	enum gp_event_kind kind;
	int64_t ns;
	struct gp_object object;
};

/* A row of a capture's events. */
struct gp_slow_call {
	struct gp_event event;
	double time_s; /* when it began */
	double usual_ms; /* the part that ordinary frames spend there too */
	uint32_t calls; /* if more than 1, it is their sum and has no object */
	uint32_t thread; /* the kernel's id */
	bool background; /* not on the thread that swapped */
};

const char *gp_event_kind_name(enum gp_event_kind kind);
const char *gp_object_type_name(enum gp_object_type type);

#define GP_CALL_TEXT_SIZE 320

/* Such as "glTexImage2D 2048x2048 RGB8". */
void gp_slow_call_text(
	char text[GP_CALL_TEXT_SIZE], const struct gp_slow_call *call);

/* One slow call of a frame, or several of one function. */
struct gp_call_culprit {
	double ms; /* above the usual */
	double from_s, until_s;
	uint32_t calls;
	const struct gp_slow_call *longest;
	char text[GP_CALL_TEXT_SIZE];
};

/*
 * What the swapping thread's slow calls added to one frame, the largest first.
 * Returns how many culprits there are, `most` at most.
 */
size_t gp_call_culprits(const struct gp_slow_call *calls, size_t count,
	struct gp_call_culprit *culprits, size_t most);

#endif
