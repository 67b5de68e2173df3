#ifndef GP_COUNTERS_COUNTER_H
#define GP_COUNTERS_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

#include "counters/name.h"

struct gp_source;

enum gp_type {
	GP_TYPE_COUNT, /* a whole number */
	GP_TYPE_REAL,
};

/* Whose work a counter sees, from the narrowest to the widest. */
enum gp_scope {
	GP_SCOPE_CONTEXT,
	GP_SCOPE_PROCESS,
	GP_SCOPE_GPU,
};

/* How a value finds its row, from the most exact to the least. */
enum gp_attribution {
	GP_ATTRIBUTION_FRAME, /* the work that this frame issued */
	GP_ATTRIBUTION_CLOCK, /* what happened while this frame lasted */
	GP_ATTRIBUTION_SAMPLE, /* a reading taken now and then */
};

enum gp_preset {
	GP_PRESET_DEFAULT = 1 << 0,
	GP_PRESET_LIGHT = 1 << 1,
	GP_PRESET_GEOMETRY = 1 << 2,
	GP_PRESET_FRAGMENT = 1 << 3,
	GP_PRESET_SHADER = 1 << 4,
	GP_PRESET_MEMORY = 1 << 5,
	/* For default counters that switch no hardware counters on. */
	GP_PRESETS_CHEAP = GP_PRESET_DEFAULT | GP_PRESET_LIGHT,
};

struct gp_counter {
	/* A letter or '_', then letters, digits, '_' and '.'. */
	const char *name;
	const char *unit; /* "ms", "bytes", "percent", "cycles", ... */
	const char *description;
	/* NULL if the source measures it. A lone name makes an exact alias. */
	const char *formula;
	enum gp_type type;
	enum gp_scope scope;
	enum gp_attribution attribution;
	unsigned presets; /* of enum gp_preset */
	/* The source's own id. Measured counters with one key are one input. */
	uint64_t key;
	/* Found by its exact name only: no glob, preset or listing shows it. */
	bool unlisted;
	struct gp_source *source; /* set by the catalogue */
};

const char *gp_type_name(enum gp_type type);
const char *gp_scope_name(enum gp_scope scope);
const char *gp_attribution_name(enum gp_attribution attribution);

/* NULL unless `preset` is one preset's bit. */
const char *gp_preset_name(unsigned preset);

/* The preset's bit, or 0 if there is none of that name. */
unsigned gp_preset_by_name(const char *name);

#endif
