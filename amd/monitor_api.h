#ifndef GP_AMD_MONITOR_API_H
#define GP_AMD_MONITOR_API_H

#include <string.h>

#include "counters/gl.h"
#include "counters/value.h"

/* The entry points of GL_AMD_performance_monitor in one context. */
struct gp_monitor_api {
	PFNGLGETPERFMONITORGROUPSAMDPROC get_groups;
	PFNGLGETPERFMONITORCOUNTERSAMDPROC get_counters;
	PFNGLGETPERFMONITORGROUPSTRINGAMDPROC get_group_string;
	PFNGLGETPERFMONITORCOUNTERSTRINGAMDPROC get_counter_string;
	PFNGLGETPERFMONITORCOUNTERINFOAMDPROC get_counter_info;
	PFNGLGENPERFMONITORSAMDPROC gen;
	PFNGLDELETEPERFMONITORSAMDPROC delete_monitors;
	PFNGLSELECTPERFMONITORCOUNTERSAMDPROC select;
	PFNGLBEGINPERFMONITORAMDPROC begin;
	PFNGLENDPERFMONITORAMDPROC end;
	PFNGLGETPERFMONITORCOUNTERDATAAMDPROC get_data;
};

/* One of the driver's counters. */
struct gp_monitor_counter {
	GLuint group_id, id;
	GLenum type;
	struct gp_value least, most; /* absent if the driver gives no range */
};

/* A result's record: the group, the counter, and one or two words of value. */
#define GP_RECORD_HEAD_WORDS 2
#define GP_RECORD_MAX_WORDS 4

/* False if the context lacks the extension. */
bool gp_monitor_api_init(struct gp_monitor_api *api, const struct gp_gl *gl);

/* Reads its type and range. False if the type is none of the extension's. */
bool gp_monitor_counter_init(struct gp_monitor_counter *counter,
	const struct gp_monitor_api *api, GLuint group_id, GLuint id);

static inline size_t gp_monitor_value_words(GLenum type) {
	return type == GL_UNSIGNED_INT64_AMD ? 2 : 1;
}

static inline struct gp_value gp_monitor_value(
	GLenum type, const GLuint *words) {
	if (type == GL_UNSIGNED_INT64_AMD) {
		uint64_t count;
		memcpy(&count, words, sizeof(count));
		return gp_value_count(count);
	}
	if (type == GL_UNSIGNED_INT) {
		return gp_value_count(words[0]);
	}
	GLfloat real;
	memcpy(&real, words, sizeof(real));
	return gp_value_real(real);
}

static inline bool gp_monitor_value_in_range(
	const struct gp_monitor_counter *counter, struct gp_value value) {
	if (value.kind != counter->most.kind) {
		return true;
	}
	if (value.kind == GP_VALUE_REAL) {
		return value.real >= counter->least.real &&
			value.real <= counter->most.real;
	}
	return value.kind == GP_VALUE_ABSENT ||
		(value.count >= counter->least.count &&
			value.count <= counter->most.count);
}

/* Never waits. Ask before reading a result: an early read may block. */
bool gp_monitor_has_result(const struct gp_monitor_api *api, GLuint monitor);

#endif
