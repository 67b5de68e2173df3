#ifndef GP_AMD_GROUPS_H
#define GP_AMD_GROUPS_H

#include "counters/gl/gl.h"
#include "counters/value.h"

#define GP_GROUP_NAME_MAX 55
#define GP_DRIVER_NAME_SIZE 256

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

struct gp_value gp_monitor_value(GLenum type, const GLuint *words);

/* Never waits. Ask before reading a result: an early read may block. */
bool gp_monitor_has_result(const struct gp_monitor_api *api, GLuint monitor);

struct gp_group {
	GLuint id;
	char name[GP_GROUP_NAME_MAX + 1]; /* safe, and no other group's */
	size_t slots; /* how many of its counters one monitor takes */
	/* Groups with different modes, other than 0, cannot share a monitor. */
	unsigned mode;
	size_t counter_count;
	GLuint *counter_ids; /* NULL until one of them is looked at */
};

/* The driver's groups of counters. */
struct gp_groups {
	struct gp_monitor_api api; /* of the context that lists them */
	/* Mesa on a Radeon: slots and modes are all that it holds us to. */
	bool radeon;
	/* Mesa on Intel: a group keeps the hardware until it is read. */
	bool intel;
	bool loaded;
	struct gp_group *all;
	size_t count;
};

/* False if the context lacks the extension. Asks the driver nothing yet. */
bool gp_groups_init(struct gp_groups *groups, const struct gp_gl *gl);
void gp_groups_finish(struct gp_groups *groups);

/* Enumerates them, once. That takes radeonsi tens of milliseconds. */
void gp_groups_load(struct gp_groups *groups);

/* By name, in any letter case; NULL if there is none. */
struct gp_group *gp_groups_find(
	const struct gp_groups *groups, const char *name);

/* False if the group has no such counter, or it is of an unknown type. */
bool gp_group_counter(const struct gp_groups *groups, struct gp_group *group,
	size_t index, struct gp_monitor_counter *counter);

/* Whether the group is `block` or one of its numbered instances, as TA3 is. */
bool gp_group_is_of(const struct gp_group *group, const char *block);

/*
 * Copies a driver's name with each run of spaces and punctuation as one '_',
 * and none at either end. The result may be empty.
 */
void gp_safe_name(char *safe, size_t size, const char *name);

/* A catalogue key holds the indices of a group and of a counter in it. */
static inline uint64_t gp_group_key(size_t group, size_t counter) {
	return (uint64_t)group << 32 | counter;
}

static inline size_t gp_key_group(uint64_t key) {
	return (size_t)(key >> 32);
}

static inline size_t gp_key_counter(uint64_t key) {
	return (uint32_t)key;
}

#endif
