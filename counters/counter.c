#include <stddef.h>

#include "counters/counter.h"
#include "counters/name.h"

const char *gp_type_name(enum gp_type type) {
	return type == GP_TYPE_COUNT ? "count" : "real";
}

const char *gp_scope_name(enum gp_scope scope) {
	static const char names[][8] = {"context", "process", "gpu"};
	return names[scope];
}

const char *gp_attribution_name(enum gp_attribution attribution) {
	static const char names[][8] = {"frame", "clock", "sample"};
	return names[attribution];
}

const char *gp_preset_name(unsigned preset) {
	switch (preset) {
	case GP_PRESET_DEFAULT:
		return "default";
	case GP_PRESET_LIGHT:
		return "light";
	case GP_PRESET_GEOMETRY:
		return "geometry";
	case GP_PRESET_FRAGMENT:
		return "fragment";
	case GP_PRESET_SHADER:
		return "shader";
	case GP_PRESET_MEMORY:
		return "memory";
	default:
		return NULL;
	}
}

unsigned gp_preset_by_name(const char *name) {
	for (unsigned preset = 1; gp_preset_name(preset); preset <<= 1) {
		if (gp_name_equals(name, gp_preset_name(preset))) {
			return preset;
		}
	}
	return 0;
}
