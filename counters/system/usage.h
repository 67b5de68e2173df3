#ifndef GP_COUNTERS_SYSTEM_USAGE_H
#define GP_COUNTERS_SYSTEM_USAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A DRM client's fdinfo text, as the kernel's drm-usage-stats.rst has it. */

/* Engines or regions past this many, or with longer names, are ignored. */
#define GP_USAGE_NAMES 12
#define GP_USAGE_NAME_MAX 31

/* The names met so far. An index stands for its name for good. */
struct gp_usage_names {
	char names[GP_USAGE_NAMES][GP_USAGE_NAME_MAX + 1];
	uint8_t lengths[GP_USAGE_NAMES];
	unsigned count;
};

struct gp_usage_layout {
	struct gp_usage_names engines, regions;
};

enum gp_usage_field {
	/* For each engine; the first two grow with the client's work. */
	GP_USAGE_BUSY_NS,
	GP_USAGE_CYCLES,
	GP_USAGE_TOTAL_CYCLES,
	GP_USAGE_MAX_HZ,
	GP_USAGE_CAPACITY,
	/* For each region of memory. */
	GP_USAGE_RESIDENT_BYTES,
	GP_USAGE_TOTAL_BYTES,
	GP_USAGE_FIELDS,
};

#define GP_USAGE_WORK_FIELDS 2

struct gp_usage {
	uint64_t client_id; /* 0 if the driver gives none */
	/* Bit n is for name n. Only a value that is present may be read. */
	unsigned present[GP_USAGE_FIELDS];
	unsigned malformed[GP_USAGE_FIELDS];
	uint64_t values[GP_USAGE_FIELDS][GP_USAGE_NAMES];
};

static inline bool gp_usage_has(
	const struct gp_usage *usage, enum gp_usage_field field, unsigned n) {
	return (usage->present[field] >> n & 1) != 0;
}

/* The name's index, given to it now if it is new; -1 if there is no room. */
int gp_usage_name_index(
	struct gp_usage_names *names, const char *name, size_t length);

enum gp_usage_extent {
	GP_USAGE_ENGINES_ONLY, /* most of the text is about memory */
	GP_USAGE_EVERYTHING,
};

/* False unless the text is a DRM client's. New names join the layout. */
bool gp_usage_parse(struct gp_usage *usage, struct gp_usage_layout *layout,
	const char *text, enum gp_usage_extent extent);

#endif
