#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "counters/event.h"
#include "counters/util/clock.h"

#define KIB 1024

/* A call with this share of a frame's slow calls is a culprit by itself. */
#define OWN_SHARE 0.2
#define LEAST_CULPRIT_MS 0.5

static const struct {
	char name[12];
	char words[20]; /* without them, the text begins with the function */
} kinds[GP_EVENT_KINDS] = {
	[GP_EVENT_OTHER] = {.name = "other"},
	[GP_EVENT_COMPILE] = {.name = "compile", .words = "compile"},
	[GP_EVENT_LINK] = {.name = "link", .words = "link"},
	[GP_EVENT_FIRST_DRAW] = {.name = "first_draw", .words = "compile"},
	[GP_EVENT_DRAW] = {.name = "draw"},
	[GP_EVENT_WORK] = {.name = "work"},
	[GP_EVENT_UPLOAD] = {.name = "upload"},
	[GP_EVENT_FINISH] = {.name = "finish", .words = "wait for the GPU"},
	[GP_EVENT_FENCE] = {.name = "fence", .words = "wait for a fence"},
	[GP_EVENT_QUERY] = {.name = "query", .words = "wait for a query"},
	[GP_EVENT_READ_BACK] = {.name = "read_back", .words = "read-back"},
};

const char *gp_event_kind_name(enum gp_event_kind kind) {
	return kinds[kind].name;
}

const char *gp_object_type_name(enum gp_object_type type) {
	static const char names[GP_OBJECT_TYPES][20] = {
		[GP_OBJECT_PROGRAM] = "program",
		[GP_OBJECT_SHADER] = "shader",
		[GP_OBJECT_ASSEMBLY] = "assembly program",
		[GP_OBJECT_PIPELINE] = "pipeline",
		[GP_OBJECT_TEXTURE] = "texture",
		[GP_OBJECT_BUFFER] = "buffer",
	};
	return names[type];
}

__attribute__((format(printf, 2, 3))) static void add(
	char text[GP_CALL_TEXT_SIZE], const char *format, ...) {
	size_t length = strlen(text);
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text + length, GP_CALL_TEXT_SIZE - length, format, arguments);
	va_end(arguments);
}

static void add_bytes(char text[GP_CALL_TEXT_SIZE], uint64_t bytes) {
	static const char units[][6] = {"bytes", "KiB", "MiB"};
	size_t unit = 0;
	for (; unit < 2 && bytes >= (bytes % KIB == 0 ? KIB : 10 * KIB);
		unit++) {
		bytes = (bytes + KIB / 2) / KIB;
	}
	add(text, " %" PRIu64 " %s", bytes, units[unit]);
}

/* Data goes by its size, which says more than its number does. */
static void add_object(char text[GP_CALL_TEXT_SIZE],
	const struct gp_object *object, const char *joint) {
	size_t start = strlen(text);
	add(text, "%s", joint);
	size_t joined = strlen(text);
	if (object->width > 0) {
		add(text, " %" PRIu32 "x%" PRIu32, object->width,
			object->height);
		if (object->depth > 1) {
			add(text, "x%" PRIu32, object->depth);
		}
	} else if (object->bytes > 0) {
		add_bytes(text, object->bytes);
	} else if (object->id > UINT32_MAX) {
		add(text, " %s 0x%" PRIx64, gp_object_type_name(object->type),
			object->id);
	} else if (object->id > 0) {
		add(text, " %s %" PRIu64, gp_object_type_name(object->type),
			object->id);
	}
	if (object->format[0] != '\0') {
		add(text, " %s", object->format);
	}
	if (object->label[0] != '\0') {
		add(text, " \"%s\"", object->label);
	}
	if (strlen(text) == joined) {
		text[start] = '\0';
	}
}

void gp_slow_call_text(
	char text[GP_CALL_TEXT_SIZE], const struct gp_slow_call *call) {
	const struct gp_event *event = &call->event;
	const char *words = kinds[event->kind].words;
	text[0] = '\0';
	if (call->calls > 1) {
		add(text, "%" PRIu32 " calls of %s", call->calls, event->call);
	} else if (words[0] != '\0') {
		add(text, "%s", words);
		add_object(text, &event->object, " of");
		add(text, ", in %s", event->call);
	} else {
		add(text, "%s", event->call);
		add_object(text, &event->object,
			event->kind == GP_EVENT_DRAW ? " with" : "");
	}
}

static double excess_ms(const struct gp_slow_call *call) {
	return call->background ? 0
				: gp_ns_to_ms(call->event.ns) - call->usual_ms;
}

static void join(
	struct gp_call_culprit *culprit, const struct gp_slow_call *call) {
	const struct gp_slow_call *longest = culprit->longest;
	double until_s = call->time_s + gp_ns_to_ms(call->event.ns) / 1000;
	if (!longest || call->time_s < culprit->from_s) {
		culprit->from_s = call->time_s;
	}
	if (!longest || until_s > culprit->until_s) {
		culprit->until_s = until_s;
	}
	if (!longest ||
		call->event.ns / call->calls >
			longest->event.ns / longest->calls) {
		culprit->longest = call;
	}
	culprit->ms += excess_ms(call);
	culprit->calls += call->calls;
}

static bool stands_alone(const struct gp_slow_call *call, double total_ms) {
	return call->calls == 1 && excess_ms(call) >= OWN_SHARE * total_ms;
}

/* Empty unless calls[first] stands alone, or is the first of the others. */
static struct gp_call_culprit gather(const struct gp_slow_call *calls,
	size_t count, size_t first, double total_ms) {
	struct gp_call_culprit culprit = {0};
	if (stands_alone(&calls[first], total_ms)) {
		join(&culprit, &calls[first]);
		return culprit;
	}
	for (size_t i = 0; i < count; i++) {
		const struct gp_slow_call *call = &calls[i];
		if (call->background || stands_alone(call, total_ms) ||
			strcmp(call->event.call, calls[first].event.call) !=
				0) {
			continue;
		}
		if (i < first) {
			break;
		}
		join(&culprit, call);
	}
	return culprit;
}

static void word(struct gp_call_culprit *culprit) {
	struct gp_slow_call shown = *culprit->longest;
	shown.calls = shown.calls > 1 ? culprit->calls : 1;
	gp_slow_call_text(culprit->text, &shown);
	uint32_t more = culprit->calls - shown.calls;
	if (more > 0) {
		add(culprit->text, ", and %" PRIu32 " more such call%s", more,
			more == 1 ? "" : "s");
	}
}

size_t gp_call_culprits(const struct gp_slow_call *calls, size_t count,
	struct gp_call_culprit *culprits, size_t most) {
	double total_ms = 0;
	for (size_t i = 0; i < count; i++) {
		total_ms += excess_ms(&calls[i]);
	}
	size_t found = 0;
	for (size_t i = 0; i < count; i++) {
		if (calls[i].background) {
			continue;
		}
		struct gp_call_culprit culprit =
			gather(calls, count, i, total_ms);
		if (!(culprit.ms >= LEAST_CULPRIT_MS)) {
			continue;
		}
		size_t place = found;
		for (; place > 0 && culprits[place - 1].ms < culprit.ms;
			place--) {
			if (place < most) {
				culprits[place] = culprits[place - 1];
			}
		}
		if (place < most) {
			word(&culprit);
			culprits[place] = culprit;
			found += found < most;
		}
	}
	return found;
}
