#ifndef GP_AMD_GROUPS_H
#define GP_AMD_GROUPS_H

#include "amd/monitor_api.h"

#define GP_GROUP_NAME_MAX 55
#define GP_DRIVER_NAME_SIZE 256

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
	/* Mesa on Intel: a group keeps the hardware until its result is read.
	 */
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
